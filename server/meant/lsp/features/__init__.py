"""One module for each LSP request."""
