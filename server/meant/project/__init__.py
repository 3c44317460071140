"""A document's environment on disk: settings, word lists, dismissals and git."""
