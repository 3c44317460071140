"""The JSON-RPC connection, and conversions to and from LSP types."""
