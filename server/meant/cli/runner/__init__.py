"""Selects the files of a run, and distributes their checks over processes."""
