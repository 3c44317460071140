"""CommonMark and its variants."""
