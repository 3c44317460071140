"""Tokenisation, sentence splitting and letter case."""
