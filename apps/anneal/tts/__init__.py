"""Time to solution, and the contest at a fixed budget."""

from .studies import Instance, Study, generated_3r3x, study

__all__ = ["Instance", "Study", "generated_3r3x", "study"]
