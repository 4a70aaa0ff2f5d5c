"""Timing solvers, and what the models are for."""
