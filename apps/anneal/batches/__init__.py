"""Replicas that all move at once, on a CPU or a GPU."""
