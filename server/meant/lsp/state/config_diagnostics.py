"""Converts a project's configuration errors to diagnostics on `meant.toml` or `pyproject.toml`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types

from meant.lsp.protocol.publisher import Diagnostic
from meant.lsp.state.diagnostics import SOURCE
from meant.text import Document, Encoding

CONFIG_FILE_NAMES = ("meant.toml", "pyproject.toml")

_ERROR = re.compile(rf"(.+?[/\\](?:{'|'.join(map(re.escape, CONFIG_FILE_NAMES))})): (.+)", re.DOTALL)
_SYNTAX_ERROR_POSITION = re.compile(r"\(at (?:line (\d+), column \d+|end of document)\)")
_KEY_PART = re.compile(r'(?:"([^"]*)"|([^.\[\]"]+))(?:\[(\d+)\])?')


def _find_key_span(text: str, dotted_key: str) -> tuple[int, int] | None:
    """Return the span of the innermost part of `dotted_key` that is in the TOML `text`. tomllib keeps no offsets."""
    span = None
    for quoted_name, bare_name, index in _KEY_PART.findall(dotted_key):
        name = re.escape(quoted_name or bare_name)
        # In order of preference: a table's header, the start of a line, then an inline table or a dotted key.
        for prefix in (r"^[ \t]*\[[^\n#]*?", r"^[ \t]*", r"^[^\n#]*?[{,.]\s*", r"[{,.]\s*"):
            pattern = re.compile(rf"""{prefix}["']?(?<![\w-])({name})["']?[ \t]*[=.\]]""", re.MULTILINE)
            if matches := list(pattern.finditer(text, span[1] if span else 0)):
                span = matches[min(int(index or 0), len(matches) - 1)].span(1)
                break
    return span


def _find_error_span(document: Document, message: str) -> tuple[int, int]:
    if position := _SYNTAX_ERROR_POSITION.search(message):
        last_line = document.get_position(len(document.text.rstrip()))[0]
        return document.get_line_span(int(position[1]) - 1 if position[1] else last_line)
    return _find_key_span(document.text, message.partition(": ")[0]) or document.get_line_span(0)


def build_config_diagnostics(errors: Iterable[str], encoding: Encoding) -> dict[Path, list[Diagnostic]]:
    """Return diagnostics for those `errors` that are in a config file. Each reads `PATH: MESSAGE`."""
    diagnostics: defaultdict[Path, list[Diagnostic]] = defaultdict(list)
    for match in filter(None, map(_ERROR.fullmatch, errors)):
        path, message = Path(match[1]), match[2]
        try:
            document = Document(path.read_text("utf-8-sig", errors="replace"))
        except OSError:
            continue  # The error says so, and is also shown as a message.
        start, end = (
            dict(zip(("line", "character"), document.get_position(offset, encoding), strict=True))
            for offset in _find_error_span(document, message)
        )
        diagnostics[path].append(
            {
                "range": {"start": start, "end": end},
                "message": message,
                "severity": types.DiagnosticSeverity.Error.value,
                "code": "invalid-setting",
                "source": SOURCE,
            }
        )
    return dict(diagnostics)
