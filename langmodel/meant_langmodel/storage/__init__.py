"""Model storage, migration of older formats, and compact containers for strings and keys."""
