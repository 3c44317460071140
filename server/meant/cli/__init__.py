"""The `meant` command."""
