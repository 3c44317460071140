"""Plain text."""

import re

from meant.formats.prose import Prose, ProseBuilder, Role, resolve_role

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
# Email-style quote markers, then a bullet, a list number or a heading's hashes.
_PREFIX = re.compile(r"(?P<quotes>[> \t]*+)(?P<bullet>(?:[-*+•]|\d{1,3}[.)]|#{1,6})[ \t]+)?")
_LETTER = re.compile(r"[^\W_]")
_PEM_BOUNDARY = re.compile(r"-----(BEGIN|END) [A-Z0-9 ]+-----")
_BASE64 = re.compile(r"[A-Za-z0-9+/=]+")
# Excludes GNU-style `quoting'.
_CODE = re.compile(r"``[^`]++``|`(?:[^`']|'(?![\s.,;:]))++`")
_SENTENCE_END = re.compile(r"\w{5}[.!?][\"'”’)]?")
_LIST_ENTRY = re.compile(r"\S++(?<=[\w/)])|[A-ZÀ-Þ][\w.'’-]*+(?: [A-ZÀ-Þ][\w.'’-]*+){1,3}+(?<=\w)")
"""A line that is one name. Consecutive ones are a list, since no text is wrapped so narrowly."""
_LINE_SAMPLE_LENGTH, _FILE_SAMPLE_LENGTH = 300, 50_000
"""Maximum number of characters sampled to classify a line, and a file."""
_UNDERLINE = re.compile(r"\s*([^\w\s])\1{2,}\s*")
_DATA_LINE = re.compile(
    r"""\w[,;|][\w"']|\S\ ?\|\ ?\S|\S\t                       # a row of fields
      | ^\S+\ *[:+]?=|^\[[^\]]*\]$|^["'][^"']*["']\ ?[:,=]    # a setting, or a section of settings
      | ^[\[(]?(?:\d[\d/-]*[\ T])?\d\d?:\d\d|^<\w+>\          # a line of a log, or of a chat
    """,
    re.VERBOSE,
)
"""Matches in a stripped line that is probably machine-readable data."""
_PUNCTUATED = re.compile(r"\w[.!?:,](?!\S)|^\s?\s?[-*+] ", re.MULTILINE)
_MACHINE_GENERATED = re.compile(
    r"""^@@\ -\d                                              # a patch
      | \A\s*+(?:\{\s*+"|\[\s*+[{"]|<[?!]|\#!)                 # JSON, XML or a script
      | ^(?i:message-id|mime-version|metadata-version):      # saved mail, or a package's metadata
    """,
    re.VERBOSE | re.MULTILINE,
)


def _get_prefix_role(prefix: re.Match[str]) -> Role:
    if ">" in prefix["quotes"]:
        return "quotation"
    if bullet := prefix["bullet"]:
        return "heading" if "#" in bullet else "item"
    # Indented text may be a quotation, a program's output or code.
    return "unsure" if len(prefix["quotes"].expandtabs()) >= 4 else "text"


def add_lines(builder: ProseBuilder, start: int, end: int, *, add_restarts: bool = False) -> None:
    """Add `source[start:end]` as plain text.

    Hard-wrapped lines are joined. A blank line, a rule, a bullet or a change of quote depth ends a paragraph.
    """
    source, outer_role = builder.source, builder.role
    depth, paragraph_ended, in_pem_block, starts_paragraph = 0, True, False, False
    is_entry = False
    for line in _LINE.finditer(source, start, end):
        prefix = _PREFIX.match(source, *line.span())
        assert prefix
        body = source[prefix.end() : line.end()].rstrip()
        body_end = prefix.end() + len(body)
        pem_boundary = _PEM_BOUNDARY.search(body)
        in_pem_block = (
            pem_boundary[1] == "BEGIN" if pem_boundary else in_pem_block and bool(_BASE64.fullmatch(body))
        )
        if pem_boundary or in_pem_block or not _LETTER.search(body):
            if _UNDERLINE.fullmatch(line[0]) and starts_paragraph:
                builder.role = resolve_role(outer_role, "heading")
            builder.end_paragraph()
            paragraph_ended = True
            continue
        last_depth, depth = depth, prefix["quotes"].count(">")
        follows_entry, is_entry = is_entry, bool(_LIST_ENTRY.fullmatch(body)) and not prefix[0].strip()
        if starts_paragraph := bool(
            paragraph_ended or prefix["bullet"] or depth != last_depth or (follows_entry and is_entry)
        ):
            builder.end_paragraph()
            builder.role = resolve_role(outer_role, _get_prefix_role(prefix))
            if add_restarts and line.start() > start:
                builder.add_restart(line.start())
        builder.add_space()
        offset = prefix.end()
        for code in _CODE.finditer(source, offset, body_end):
            builder.add_source(offset, code.start())
            builder.add_opaque(*code.span())
            offset = code.end()
        builder.add_source(offset, body_end)
        if _DATA_LINE.search(body[:_LINE_SAMPLE_LENGTH]):
            builder.role = resolve_role(builder.role, "unsure")
        # A sentence ends here in any case, so a file with no blank lines need not be one paragraph.
        paragraph_ended = "#" in (prefix["bullet"] or "") or any(
            _SENTENCE_END.fullmatch(body[-n:]) for n in (6, 7)
        )
        if ":" in body or "vale o" in body:  # Any line can hold a directive.
            builder.add_comment(line.start(), body_end)
    builder.end_paragraph()
    builder.role = outer_role


def is_data(text: str) -> bool:
    """Return whether a text is more likely a table, a list, a log, a patch or settings than prose."""
    sample = text[:_FILE_SAMPLE_LENGTH]
    bodies = [
        body for line in sample.splitlines() if _LETTER.search(body := line.strip()[:_LINE_SAMPLE_LENGTH])
    ]
    data_line_count = sum(bool(_DATA_LINE.search(body)) for body in bodies)
    prose_line_count = sum(len(body.split()) > 2 for body in bodies)
    is_list = 4 * prose_line_count < len(bodies) or (len(bodies) > 3 and not _PUNCTUATED.search(sample))
    return is_list or 3 * data_line_count > len(bodies) or bool(_MACHINE_GENERATED.search(sample))


def parse(text: str) -> Prose:
    builder = ProseBuilder(text)
    add_lines(builder, 0, len(text), add_restarts=True)
    return builder.build()
