"""Annealers and other heuristics for binary models, as dimod samplers."""
