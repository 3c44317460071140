"""Meant's Spanish model, which is in data/."""
