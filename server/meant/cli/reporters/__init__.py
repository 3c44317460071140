"""The output formats of `meant check`."""
