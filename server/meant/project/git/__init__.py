"""Ignore rules, configuration and changed lines from git."""
