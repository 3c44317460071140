"""Inline directives and ignore patterns."""
