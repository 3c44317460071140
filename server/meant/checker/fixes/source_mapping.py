"""Maps a fix to a paragraph's text onto its source, keeping the markup around and between the words.

A fix is diffed against the text by token. The change can often be made in several ways: a word can be deleted
with the space on either side of it, for example. The first way that leaves the markup intact is used. If
there is none, the fix is not offered.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from meant.checker.fixes.boundaries import can_precede_markup, can_start_line, match_enclosing_style
from meant.checker.fixes.source_edit import SourceEdit, apply_edits
from meant.formats.prose import Paragraph, Span
from meant.text import find_changed_span
from meant_langmodel import OPAQUE

_TOKEN = re.compile(r"[\w\u0300-\u036f\u00ad]++(?:['’][\w\u0300-\u036f]++)*+|\s++|.", re.DOTALL)
_TWO_WORDS = re.compile(r"(\S++)\s++(\S++)")
_CLOSING_MARKUP = re.compile(r"(?:[*_~]|\]\([^\s()]*+\)|</\w++>|\\f[RP])++(?=[\r\n])")
_LINE_BREAK = re.compile(r"""(?:\s|\\n(?:",\s*+")?)++(?:(?:>|#++|//[/!]?|--|\*)\s++)*+""")
"""Whitespace with the prefix of a quoted or comment line, also as a notebook encodes it."""
_ROFF_REQUEST = re.compile(r"^\.[A-Z].*\Z", re.MULTILINE)
_CONTEXT_LENGTH = 200


class SourceReplacement(NamedTuple):
    """A source range, and its replacement for each fix."""

    start: int
    end: int
    replacements: Sequence[str | None]
    """The new source of the range for each fix, or None where a fix cannot be made safely."""
    is_contiguous: bool
    """Whether the range is exactly the flagged text, with no markup or line break inside."""


class SourceMapper(NamedTuple):
    """Maps fixes in one paragraph. `shift` is how far the paragraph has moved in `source` since it was parsed."""

    source: str
    shift: int
    paragraph: Paragraph

    def map_replacement(self, start: int, end: int, fixes: Sequence[str]) -> SourceReplacement:
        """Map `fixes`, each of which replaces `paragraph.text[start:end]`, to one source range.

        If markup lies between the words, the range covers only those that the first fix changes.
        """
        plans = [next(filter(None, self._iter_plans(start, end, fix)), None) for fix in fixes]
        first_plan = plans[0] if plans else None
        is_contiguous = self._is_contiguous(start, end)
        spans = [(edit.start, edit.end) for edit in first_plan or ()]
        if is_contiguous:
            spans.append(self._get_span(start, end))
        else:
            spans += self._get_highlighted_spans(start, end, first_plan)
        low, high = min(span[0] for span in spans), max(span[1] for span in spans)
        replacements = [
            apply_edits(self.source, plan, low, high)
            if plan and low <= plan[0].start and plan[-1].end <= high
            else None
            for plan in plans
        ]
        return SourceReplacement(low, high, replacements, is_contiguous)

    def _get_highlighted_spans(self, start: int, end: int, plan: Sequence[SourceEdit] | None) -> list[Span]:
        """Return the source spans of the words that `plan` touches. The result is never empty."""
        tokens = list(_TOKEN.finditer(self.paragraph.text, start, end))
        words = [self._get_span(*token.span()) for token in tokens if not token[0].isspace()]
        if not (plan and words):
            return [self._get_span(start, end)]
        touched = [
            (low, high)
            for low, high in words
            if any(
                (low < edit.end and edit.start < high) or low <= edit.start == edit.end <= high
                for edit in plan
            )
        ]
        if touched or plan[0].start < plan[-1].end:
            return touched or [(plan[0].start, plan[-1].end)]
        # An insertion between two pieces of markup highlights one character, preferably the space.
        offset = plan[0].start - (self.source[plan[0].start : plan[0].start + 1] != " ")
        return [(offset, offset + 1)]

    def _iter_plans(self, start: int, end: int, fix: str) -> Iterator[list[SourceEdit] | None]:
        """Yield each way to replace `text[start:end]` with `fix`, best first. An unsafe way yields None."""
        text = self.paragraph.text
        if text[start:end].isalpha() and fix.isalpha() and self._is_contiguous(start, end):
            yield self._plan_replacement(start, end, fix)
            return
        changes = list(dict.fromkeys(_diff_tokens(text, start, end, fix)))
        if changes and changes[0][0] == changes[0][1]:
            plans = [
                plan
                for low, _, new_text in changes[::-1]
                for plan in self._iter_insertions(low, new_text)
                if plan
            ]
            yield from sorted(plans, key=lambda plan: not self._touches_word(plan[0].start))
            return
        for low, high, new_text in changes:
            if new_text:
                yield self._plan_replacement(low, high, new_text)
            else:
                yield from self._iter_deletions(low, high)
        for low, high, new_text in changes:
            if low < high and not new_text:
                yield from self._iter_deletions(low, high, with_markup=True)
        if changes and changes[0][2]:
            yield self._plan_word_by_word(start, end, fix)
            yield from self._iter_merges(start, end, fix)

    def _iter_insertions(self, offset: int, new_text: str) -> Iterator[list[SourceEdit] | None]:
        """Yield the ways to insert `new_text` at a text offset, outside its neighbours' markup if possible."""
        text = self.paragraph.text
        previous_end = self._get_span(offset - 1, offset)[1] if offset else None
        next_start = self._get_span(offset, offset + 1)[0] if offset < len(text) else None
        position = next_start
        if offset and text[offset - 1].isspace():
            if self._is_contiguous(offset - 1, offset):
                position = previous_end
            elif not _LINE_BREAK.fullmatch(self.source[self._get_span(offset - 1, offset)[0] : next_start]):
                # The next line starts with markup, so the word goes at the end of this one.
                yield from self._iter_insertions(offset - 1, " " + new_text.rstrip())
                return
        elif next_start is not None and self._is_line_break(offset):
            if closing := _CLOSING_MARKUP.match(self.source, next_start):
                position = closing.end()
            elif (
                text[offset - 1] == OPAQUE
                and new_text[0] == " "
                and _ROFF_REQUEST.search(self.source, max(0, next_start - _CONTEXT_LENGTH), next_start)
            ):
                return  # The word would be one more argument of the macro.
        elif offset and not text[offset : offset + 1].isspace():
            position = previous_end
        if position is not None and (escaped := self.paragraph.escape(new_text)):
            yield self._validate(offset, offset, new_text, SourceEdit(position, position, escaped))

    def _iter_deletions(
        self, start: int, end: int, *, with_markup: bool = False
    ) -> Iterator[list[SourceEdit] | None]:
        """Yield the ways to delete `text[start:end]`. `with_markup` also deletes emphasis that would be empty."""
        text = self.paragraph.text
        deleted = text[start:end]
        if OPAQUE in deleted:
            return
        if deleted.isspace():
            # The next token joins the previous one, so it must be valid replacement text here.
            if not with_markup and end < len(text):
                yield self._plan_replacement(start, end + 1, text[end])
            return
        start, end = start + len(deleted) - len(deleted.lstrip()), start + len(deleted.rstrip())
        if not self._is_contiguous(start, end):
            return
        word_start, word_end = self._get_span(start, end)
        if with_markup:
            word_start, word_end = match_enclosing_style(self.source, word_start, word_end)
        if not (text[start].isalnum() or deleted != deleted.strip()):
            yield self._validate(start, end, "", SourceEdit(word_start, word_end, ""))
            return
        for space in (start - 1, end) if deleted[0].isspace() else (end, start - 1):
            if space >= 0 and text[space : space + 1].isspace() and self._is_contiguous(space, space + 1):
                space_start, space_end = self._get_span(space, space + 1)
                if space_start == word_end or space_end == word_start:
                    edit = SourceEdit(min(space_start, word_start), max(space_end, word_end), "")
                    yield self._validate(min(start, space), max(end, space + 1), "", edit)

    def _plan_replacement(self, start: int, end: int, new_text: str) -> list[SourceEdit] | None:
        """Replace `text[start:end]`. If it has markup or entities, only the characters that differ are rewritten."""
        old_text = self.paragraph.text[start:end]
        if self.source[slice(*self._get_span(start, end))] != old_text or OPAQUE in old_text:
            if len(old_text.split()) != len(new_text.split()) and not self._is_contiguous(start, end):
                return None  # Markup may depend on the space next to it.
            prefix_length, changed_end = find_changed_span(old_text, new_text)
            suffix_length = len(old_text) - changed_end
            if prefix_length + suffix_length in (len(old_text), len(new_text)):
                # An insertion needs a character to anchor to, and a deletion must not leave markup empty.
                if prefix_length:
                    prefix_length -= 1
                else:
                    suffix_length -= 1
            if suffix_length < 0:
                return None
            new_text = new_text[prefix_length : len(new_text) - suffix_length]
            start, end = start + prefix_length, end - suffix_length
        if not self._is_contiguous(start, end) or OPAQUE in self.paragraph.text[start:end]:
            return None
        escaped = self.paragraph.escape(new_text)
        if not escaped:
            return None
        return self._validate(start, end, new_text, SourceEdit(*self._get_span(start, end), escaped))

    def _plan_word_by_word(self, start: int, end: int, fix: str) -> list[SourceEdit] | None:
        """Replace each word separately, as for a swap across a line break."""
        words = list(re.compile(r"\S++").finditer(self.paragraph.text, start, end))
        new_words = fix.split()
        if len(words) != len(new_words):
            return None
        changed = [(word, new) for word, new in zip(words, new_words, strict=True) if word[0] != new]
        for (word, _), (next_word, _) in pairwise(changed):
            gap = self.source[self._get_span(*word.span())[1] : self._get_span(*next_word.span())[0]]
            if not _LINE_BREAK.fullmatch(gap):
                return None  # A word must not move into or out of a link or emphasis.
        plans = [self._plan_replacement(*word.span(), new_word) for word, new_word in changed]
        return [edit for plan in plans if plan for edit in plan] if all(plans) else None

    def _iter_merges(self, start: int, end: int, fix: str) -> Iterator[list[SourceEdit] | None]:
        """Yield the ways to merge two words that markup separates: one is deleted, and `fix` replaces the other."""
        if (pair := _TWO_WORDS.fullmatch(self.paragraph.text, start, end)) and " " not in fix:
            for kept_group, deleted_group in ((1, 2), (2, 1)):
                replacement = self._plan_replacement(*pair.span(kept_group), fix)
                for deletion in self._iter_deletions(*pair.span(deleted_group)):
                    yield sorted(replacement + deletion) if replacement and deletion else None

    def _validate(self, start: int, end: int, new_text: str, edit: SourceEdit) -> list[SourceEdit] | None:
        """Return `[edit]`, which replaces `text[start:end]` with `new_text`, or None if it could create markup."""
        text, source = self.paragraph.text, self.source
        text_before = text[max(0, start - _CONTEXT_LENGTH) : start]
        chunk_start = start - len(re.split(r"\s", text_before)[-1].strip())
        if self._follows_markup(chunk_start):
            old_start = min(edit.start, self._get_span(chunk_start, chunk_start + 1)[0])
            following = source[edit.end : edit.end + _CONTEXT_LENGTH]
            old_line = source[old_start : edit.end] + following
            new_line = source[old_start : edit.start] + edit.text + following
            # The first character of an unquoted YAML string decides how it is parsed.
            starts_string = not chunk_start and self.paragraph.kind == "string"
            is_after_space = not (starts_string or source[max(0, old_start - 1) : old_start].strip())
            if not can_start_line(new_line, old_line, is_after_space=is_after_space):
                return None
        if self._precedes_markup(end) and not can_precede_markup(
            text_before + new_text, text_before + text[start:end]
        ):
            return None
        return [edit]

    def _follows_markup(self, offset: int) -> bool:
        """Return whether `text[offset]` starts a word, and only spaces separate it from markup or a line break."""
        text = self.paragraph.text
        if offset >= len(text) or (offset and not text[offset - 1].isspace()):
            return False
        previous = offset - 1
        while previous >= 0 and text[previous].isspace():
            previous -= 1
        return previous < 0 or not self._is_contiguous(previous + 1, offset + 1)

    def _precedes_markup(self, offset: int) -> bool:
        """Return whether `offset` is at the end of a word, and markup or a line break follows."""
        text = self.paragraph.text
        following = offset
        while text[following : following + 1] == " ":
            following += 1
        if following == len(text):
            return True
        if not offset or (following == offset and (text[offset].isalnum() or text[offset] == OPAQUE)):
            return False
        return not self._is_contiguous(offset - 1, max(following, offset + 1)) or text[following].isspace()

    def _touches_word(self, position: int) -> bool:
        return any(map(str.isalnum, self.source[max(0, position - 1) : position + 1]))

    def _is_line_break(self, offset: int) -> bool:
        """Return whether `text[offset]` is a space that has no source of its own, as between wrapped lines."""
        low, high = self._get_span(offset, offset + 1)
        return low == high

    def _get_span(self, start: int, end: int) -> Span:
        low, high = self.paragraph.get_source_span(start, end)
        return low + self.shift, high + self.shift

    def _is_contiguous(self, start: int, end: int) -> bool:
        """Return whether `text[start:end]` maps to one source span with no markup or line break in it."""
        text = self.paragraph.text[start:end]
        segments = list(self.paragraph.slice_segments(start, end))
        return (
            "\n" not in text
            and "\r" not in text
            and all(low < high for _, low, high, _ in segments)
            and all(left[2] == right[1] for left, right in pairwise(segments))
        )


def _diff_tokens(text: str, start: int, end: int, fix: str) -> Iterator[tuple[int, int, str]]:
    """Yield `(start, end, new_text)` for the tokens that `fix` changes: aligned to the right, then to the left.

    All whitespace compares equal, so a fix never rewraps a line.
    """
    tokens = list(_TOKEN.finditer(text, start, end))
    offsets = [*(token.start() for token in tokens), end]
    old = [" " if token[0].isspace() else token[0] for token in tokens]
    new = [" " if token.isspace() else token for token in _TOKEN.findall(fix)]
    limit = min(len(old), len(new))
    prefix = next((index for index in range(limit) if old[index] != new[index]), limit)
    suffix = next((index for index in range(limit) if old[~index] != new[~index]), limit)
    if old != new:
        for kept_prefix, kept_suffix in (
            (prefix, min(suffix, limit - prefix)),
            (min(prefix, limit - suffix), suffix),
        ):
            new_text = "".join(new[kept_prefix : len(new) - kept_suffix])
            yield offsets[kept_prefix], offsets[len(old) - kept_suffix], new_text
