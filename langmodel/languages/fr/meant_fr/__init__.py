"""Meant's French model, which is in data/."""
