"""Locates string values in JSON. The json module reports no offsets and rejects incomplete input."""

import re
from collections.abc import Iterator

from meant.formats.prose import Span

_TOKEN = re.compile(
    r'"(?P<string>(?:[^"\\\n]++|\\.)*+)"?(?P<key>\s*+:)?|[{}\[\],]|//.*+|/\*(?s:.*?)(?:\*/|\Z)'
)
_MAX_PATH_DEPTH = 16


def iter_string_values(text: str) -> Iterator[tuple[tuple[str | int, ...], Span]]:
    """Yield the key path, truncated to `_MAX_PATH_DEPTH`, and the span of each string value."""
    path: list[str | int] = []
    for token in _TOKEN.finditer(text):
        if token["key"]:
            path[-1:] = [token["string"]]
        elif token["string"] is not None:
            yield tuple(path[:_MAX_PATH_DEPTH]), token.span("string")
        elif token[0] in "{[":
            path.append(0 if token[0] == "[" else "")
        elif token[0] in "}]":
            del path[-1:]
        elif token[0] == "," and path and isinstance(index := path[-1], int):
            path[-1] = index + 1
