"""File system access: text files, atomic writes, glob patterns and cached reads."""
