"""Turns a replacement that the user typed into a fix, with the same escaping and checks as a suggested one."""

import re
from dataclasses import replace

from meant.checker.finding import Finding, Suggestion
from meant.checker.fixes.edits import Fix
from meant.checker.fixes.source_mapping import SourceMapper
from meant.formats.prose import Format


def build_custom_fix(text: str, parse: Format, finding: Finding, replacement: str) -> Fix | None:
    """Return a fix that replaces `finding.typed` with `replacement`, or None if the format cannot represent it.

    The fix's finding may cover a different range than `finding`, which was chosen for its first suggestion.
    """
    replacement = " ".join(replacement.split())
    if not replacement.isprintable() or (finding.kind == "identifier" and not replacement.isalnum()):
        return None
    shift = int(text.startswith("\ufeff"))
    pattern = re.compile(r"(?=({}))".format(r"\s+".join(map(re.escape, finding.typed.split()))))
    occurrences = (
        (min(span[1] + shift, finding.end) - max(span[0] + shift, finding.start), paragraph, match.span(1))
        for paragraph in parse(text[shift:]).paragraphs
        if paragraph.start + shift <= finding.end and finding.start <= paragraph.end + shift
        for match in pattern.finditer(paragraph.text)
        for span in [paragraph.get_source_span(*match.span(1))]
    )
    if not (best := max(occurrences, key=lambda occurrence: occurrence[0], default=None)):
        return None
    _, paragraph, text_span = best
    start, end, (source,), _ = SourceMapper(text, shift, paragraph).map_replacement(*text_span, [replacement])
    if source is None:
        return None
    return replace(finding, start=start, end=end, word=text[start:end]), Suggestion(
        source, replacement, 1.0, ""
    )
