"""Jupyter notebook files. Each cell is decoded from JSON and parsed in its own format."""

import json
import re
from contextlib import suppress
from pathlib import PurePosixPath

from meant.formats.json_strings import iter_string_values
from meant.formats.prose import Paragraph, Prose, ProseBuilder, Span
from meant.formats.registry import detect_format_name, find_format

_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u[0-9a-fA-F]{4}|\\.")
_CELL_MAGIC = re.compile(r"\s*+%%(?P<name>\w++)(?P<arguments>.*+)\n(?=\s*+\S)")
_VERSION_SUFFIX = re.compile(r"[ -]?[\d.]++\Z")
_LANGUAGE_PATHS = (("metadata", "kernelspec", "language"), ("metadata", "language_info", "name"))


def _escape_json(replacement: str) -> str:
    return json.dumps(replacement, ensure_ascii=False)[1:-1]


def _add_json_string(builder: ProseBuilder, offset: int, end: int) -> None:
    for escape in _ESCAPE.finditer(builder.source, offset, end):
        builder.add_source(offset, escape.start())
        with suppress(ValueError):
            builder.add_decoded(json.loads(f'"{escape[0]}"'), *escape.span())
        offset = escape.end()
    builder.add_source(offset, end)


def _find_kernel_language(names: list[str]) -> str:
    """Return the first of the kernel's language `names` that has a format, ignoring versions as in "C++17"."""
    candidates = (_VERSION_SUFFIX.sub("", name) for name in names or ["python"])
    return next((name for name in candidates if detect_format_name(language=name)), "")


def _detect_cell_format(source: str, kernel_language: str) -> tuple[str | None, int]:
    """Return the format of a code cell, which a cell magic may override, and the offset of its body."""
    if magic := _CELL_MAGIC.match(source):
        arguments = magic["arguments"].split()
        if magic["name"] in ("writefile", "file") and arguments:
            return detect_format_name(PurePosixPath(arguments[-1])), magic.end()
        language = arguments[0] if magic["name"] == "script" and arguments else magic["name"]
        if name := detect_format_name(language=language):
            return name, magic.end()
    return detect_format_name(language=kernel_language), 0


def _read_cells(text: str) -> tuple[list[tuple[str, list[Span]]], str]:
    """Return the type and the source strings of each cell, and the kernel's language."""
    languages = []
    cell_types: dict[int, str] = {}
    sources: dict[int, list[Span]] = {}
    for path, (start, end) in iter_string_values(text):
        match path:
            case ("cells", int(index), "source", *_):
                sources.setdefault(index, []).append((start, end))
            case ("cells", int(index), "cell_type"):
                cell_types[index] = text[start:end]
            case _ if path in _LANGUAGE_PATHS:
                languages.append(text[start:end])
    cells = [(cell_types.get(index, ""), spans) for index, spans in sources.items()]
    return cells, _find_kernel_language(languages)


def measure_cell_sources(text: str) -> int:
    """Return the total length of the cells' sources, which excludes outputs and attachments."""
    return sum(end - start for _, spans in _read_cells(text)[0] for start, end in spans)


def parse(text: str) -> Prose:
    builder = ProseBuilder(text)
    identifiers: set[str] = set()
    cells, kernel_language = _read_cells(text)
    for cell_type, spans in cells:
        source = ProseBuilder(text)
        source.begin_paragraph("prose", _escape_json)
        for span in spans if cell_type in ("markdown", "code") else ():
            _add_json_string(source, *span)
        for cell in source.build().paragraphs:
            is_code = cell_type == "code"
            name, body_start = _detect_cell_format(cell.text, kernel_language) if is_code else ("markdown", 0)
            if name and name != "notebook" and (parse_cell := find_format(language=name)):
                body = _slice_cell(text, cell, body_start) if body_start else cell
                prose = parse_cell(body.text)
                builder.add_embedded(body, prose)
                identifiers.update(*prose.identifiers.values())
    return builder.build()._replace(identifiers={0: frozenset(identifiers)})


def _slice_cell(text: str, cell: Paragraph, start: int) -> Paragraph:
    """Return `cell` from text offset `start`, where non-blank text must remain."""
    builder = ProseBuilder(text)
    builder.begin_paragraph("prose", _escape_json)
    builder.add_slice(cell, start, len(cell.text))
    return builder.build().paragraphs[0]
