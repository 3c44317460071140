"""The benchmarks' documents, made from a directory of real Markdown."""

import re
import sys
from pathlib import Path

from meant.formats.markdown import commonmark
from meant_langmodel.text.tokens import OPAQUE

INSERTION_MARKER = "Typing"
"""A line of its own, before which a benchmark may insert text."""


def concatenate_markdown(directory: Path, word_count: int) -> str:
    """Return whole files from `directory`, joined, up to about `word_count` words."""
    parts, total_word_count = [], 0
    for file in sorted(directory.rglob("*.md")):
        text = file.read_text("utf-8")
        if total_word_count + len(text.split()) <= word_count:
            parts.append(f"{INSERTION_MARKER}\n\n{text}\n\n")
            total_word_count += len(text.split())
    if total_word_count < 0.95 * word_count:
        sys.exit(
            f"{directory} holds only {total_word_count:,} words of Markdown, and {word_count:,} are needed"
        )
    return "".join(parts)


def extract_paragraphs(text: str) -> list[str]:
    """Return the paragraphs of Markdown `text`, with one placeholder for all inline code."""
    return [paragraph.text.replace(OPAQUE, "`x`") for paragraph in commonmark.parse(text).paragraphs]


def convert_to_latex(text: str) -> str:
    escaped = re.sub(r"[&%$#_{}]", r"\\\g<0>", "\n\n".join(extract_paragraphs(text)).replace("\\", ""))
    return escaped.replace("`x`", r"\texttt{x}")
