"""Quantum services as dimod samplers. A client library is imported only to use its service."""
