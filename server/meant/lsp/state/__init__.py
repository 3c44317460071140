"""Open buffers, their projects, and the scheduling of their checks."""
