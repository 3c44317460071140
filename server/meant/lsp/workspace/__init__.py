"""The workspace check: diagnostics for files that are not open."""
