"""The changed span between two versions of a text."""


def find_changed_span(old: str, new: str) -> tuple[int, int]:
    """Return the span of `old` that remains after removing its common prefix and suffix with `new`."""
    if not (old and new):
        return 0, len(old)
    from rapidfuzz.distance import Postfix, Prefix  # Slow to import, and only needed after an edit.

    start = Prefix.similarity(old, new)
    return start, len(old) - min(Postfix.similarity(old, new), min(len(old), len(new)) - start)
