"""Metropolis chains, and their temperatures."""
