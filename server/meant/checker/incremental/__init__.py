"""The per-document state that lets an edit recheck only what it changed."""
