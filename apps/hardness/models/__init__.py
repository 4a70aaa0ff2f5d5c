"""Predicting run times from features."""
