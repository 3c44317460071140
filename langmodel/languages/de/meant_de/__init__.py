"""Meant's German model, which is in data/."""
