"""Subtitles in SubRip, WebVTT and SubStation Alpha."""

import re

from meant.formats.escaping import make_escape
from meant.formats.inline import ENTITY, InlineParser, iter_lines
from meant.formats.prose import Prose, ProseBuilder

_INLINE = InlineParser(
    r"[<{\\&]",
    ("markup", r"<rt>[^<]{0,200}+|<[^<>\s][^<>]{0,200}+>|\{[^{}]{0,1000}+\}"),
    ("space", r"\\[Nnh]"),
    ENTITY,
)
_escape_cue = make_escape(literal='"#$%*+/=@[]')
_TIMING = re.compile(r"[\d:.,]++[ \t]*+-->[ \t]*+\d")
_DIALOGUE = re.compile(r"Dialogue:(?:[^,]*+,){9}")
_DRAWING = re.compile(r"\\p[1-9]")
_LANGUAGE = re.compile(r"Language: *+([a-z]{2,3}(?:-\w++)?)$")
_COMMENT = re.compile(r"NOTE\b|;|Comment:(?:[^,]*+,){9}")
_TAGS = r"(?:<[^<>]{1,200}+>|\{[^{}]{0,1000}+\})*+"
_OPENING = re.compile(rf"{_TAGS}(?:(?P<speaker>[-–—>]++ *+)|(?P<letter>\w))?")
_MAX_CUES_PER_PARAGRAPH = 12
"""Bounds paragraph length, since automatic captions have no sentence punctuation."""


def parse(text: str) -> Prose:
    """A sentence continues into the next cue if that begins in lowercase."""
    builder = ProseBuilder(text)
    builder.begin_paragraph("prose", _escape_cue)
    builder.role = "quotation"  # The words are a speaker's, and may be spelt as they were said.
    cue_start: int | None = None
    in_cue = in_note = False
    cue_count = 0
    for line in iter_lines(text):
        dialogue = _DIALOGUE.match(line.body)
        if dialogue or _TIMING.match(line.body):
            cue_start, in_cue, in_note = line.start, not dialogue, False
            if not dialogue or _DRAWING.search(line.body):
                continue
        elif not line.body:
            in_cue = in_note = False
            continue
        elif not in_cue:
            in_note = in_note or line.body.startswith("NOTE")
            comment = _COMMENT.match(line.body)
            if in_note or comment:
                builder.add_comment(line.content_start + (comment.end() if comment else 0), line.end)
            elif declared := _LANGUAGE.match(line.body):
                builder.document_language = declared[1]
            continue
        start = line.content_start + (dialogue.end() if dialogue else 0)
        opening = _OPENING.match(text, start, line.end)
        assert opening
        if cue_start is not None:
            cue_count += 1
            if cue_count > _MAX_CUES_PER_PARAGRAPH or not (opening["letter"] or "").islower():
                builder.end_paragraph()
                cue_count = 1
                if cue_start:
                    builder.add_restart(cue_start)
            cue_start = None
        elif opening["speaker"]:
            builder.end_paragraph()
        builder.add_space()
        _INLINE.parse_span(builder, opening.end() if opening["speaker"] else start, line.end)
    return builder.build()
