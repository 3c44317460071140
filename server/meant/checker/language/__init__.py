"""Determines the language of each paragraph."""
