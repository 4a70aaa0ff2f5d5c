"""Checkpoints. `CheckpointFolder` also serves applications that save state of their own."""

from .folder import CheckpointFolder, check_same

__all__ = ["CheckpointFolder", "check_same"]
