"""The words and findings that a user has accepted."""
