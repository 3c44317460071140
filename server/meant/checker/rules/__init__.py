"""Findings that come from a lookup instead of a model score."""
