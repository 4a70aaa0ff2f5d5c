"""The `pebblpy` command. Each module imports its heavy libraries only when its command runs."""

from .app import main

__all__ = ["main"]
