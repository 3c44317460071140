"""Fits the weights that combine a pass's scores into a probability, on held-out errors."""
