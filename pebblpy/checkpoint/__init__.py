"""Checkpoints. `CheckpointFolder` also serves applications that save state of their own."""

from .folder import CheckpointFolder

__all__ = ["CheckpointFolder"]
