"""Programming languages: comments, docstrings, strings that read as prose, and names."""
