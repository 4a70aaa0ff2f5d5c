"""Samplers that find incumbents for a search."""
