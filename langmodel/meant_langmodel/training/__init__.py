"""Builds models. Never imported when checking."""
