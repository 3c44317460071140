"""Trains and exports the networks. It needs the `train` extra."""
