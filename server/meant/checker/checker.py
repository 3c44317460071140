"""The incremental checker of one document. After any edits, its final findings equal a fresh check's."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from operator import attrgetter
from typing import TYPE_CHECKING

from meant.checker.alternative_parses import is_parse_artifact
from meant.checker.completion_context import get_text_before
from meant.checker.finding import Finding
from meant.checker.finding_builder import build_finding
from meant.checker.fixes.source_mapping import SourceMapper
from meant.checker.incremental.blocks import Block, BlockList
from meant.checker.incremental.passages import ErrorSites
from meant.checker.incremental.router import LanguageRouter, ParagraphEntry
from meant.checker.language.codes import parse_language_code
from meant.checker.options import Options
from meant.checker.skipped_spans import SkippedSpan, find_skipped_spans
from meant.checker.suppression.directives import DirectiveAction, find_suppressed_spans
from meant.checker.suppression.ignore_patterns import find_matched_spans
from meant.formats.prose import Format, Paragraph
from meant.formats.registry import measure_checked_size
from meant.text import SpanSet

if TYPE_CHECKING:
    from meant_langmodel import Model

SIZE_LIMIT = 20_000_000
"""In characters: about three million words."""

_GET_FIELDS_AFTER_SPAN = attrgetter(*(field.name for field in fields(Finding)[2:]))
"""Shifts a finding twice as fast as `dataclasses.replace`, and a keystroke may shift hundreds."""


class TooLargeError(ValueError):
    def __init__(self, size: int) -> None:
        super().__init__(f"too large to check: {size:,} characters, and the limit is {SIZE_LIMIT:,}")


class Checker:
    """Call `update` after each edit, then `score_pending` until it returns False, then `get_findings`.

    Not thread-safe.
    """

    def __init__(self, parse: Format) -> None:
        self._parse = parse
        self._blocks = BlockList(parse)
        self._router: LanguageRouter | None = None
        self._directive_words: frozenset[str] = frozenset()
        """The words that directives accept."""
        self._identifiers: frozenset[str] = frozenset()

    def update(self, text: str, model: "Model", options: Options) -> None:
        """Set the document's current text. A paragraph in another language than `model`'s uses that language's pack.

        Raises TooLargeError, or MissingLanguageError if a configured language is not installed.
        """
        if len(text) > SIZE_LIMIT and (size := measure_checked_size(self._parse, text)) > SIZE_LIMIT:
            raise TooLargeError(size)
        removed_blocks, added_blocks = self._blocks.update(text)
        if _collect_local_words(removed_blocks) != _collect_local_words(added_blocks):
            self._directive_words, self._identifiers = _collect_local_words(self._blocks.blocks)
        if entries := self._get_directive_arguments("forbid"):
            forbidden = {(word, fix or None) for entry in entries for word, _, fix in [entry.partition("->")]}
            options = replace(options, forbidden=options.forbidden | forbidden)
        router, self._router = self._router, None  # If the update raises, the next one rebuilds the router.
        if router is None or not router.is_compatible(model, options):
            router, removed_blocks, added_blocks = (
                LanguageRouter(self._blocks, model, options),
                [],
                self._blocks.blocks,
            )
        router.update(removed_blocks, added_blocks, options)
        self._router = router

    def _get_directive_arguments(self, action: DirectiveAction) -> list[str]:
        """Return the arguments of all the document's directives that have this `action`."""
        return [
            word
            for _, directive in self._blocks.get_directives()
            if directive.action == action
            for word in directive.arguments
        ]

    def get_unsupported_directives(self) -> list[str]:
        """Return the directives that Meant cannot honour: some of other checkers', and uninstalled languages."""
        names = self._get_directive_arguments("unsupported")
        if self._router:
            names += (
                f"meant: language {code} (no model is installed)"
                for code in self._router.get_missing_languages()
            )
        return list(dict.fromkeys(names))

    def score_pending(self, max_sentences: int = 384) -> bool:
        """Score up to `max_sentences` pending sentences per language, latest edit first. Return True if any remain."""
        stores = self._router.stores if self._router else {}
        for store in stores.values():
            if store.pending:
                store.score_pending(max_sentences)
        return any(store.pending for store in stores.values())

    def get_pending_sentences(self) -> "dict[Model, list[str]]":
        """Return each model's distinct unscored sentences, so that the caller can batch or distribute them."""
        stores = self._router.stores if self._router else {}
        pending: dict[Model, list[str]] = {}
        for store in stores.values():  # The stores of one language's dialects share a model.
            if texts := store.get_pending_sentences():
                pending.setdefault(store.model, []).extend(texts)
        return pending

    def add_scored_sentences(self, model: "Model", error_sites: Mapping[str, ErrorSites]) -> None:
        """Store error sites that were computed elsewhere, so that `score_pending` skips those sentences."""
        for store in self._router.stores.values() if self._router else ():
            if store.model is model:
                store.add_scored_sentences(error_sites)

    @property
    def progress(self) -> float:
        """The fraction of the paragraphs that have been scored."""
        stores = self._router.stores.values() if self._router else ()
        return 1 - sum(len(store.pending) for store in stores) / max(1, sum(map(len, stores)))

    def get_findings(self) -> list[Finding]:
        """Return the findings in the sentences scored so far, in order. Further scoring only adds findings."""
        if not (router := self._router):
            return []
        for tag, store in router.stores.items():
            words = router.options.get_accepted_words(parse_language_code(tag))
            store.update_detections(
                words | self._directive_words if self._directive_words else words, self._identifiers
            )
        findings = list(self._iter_findings(router.get_flagged_entries()))
        if confidence := dict(
            router.options.confidence
        ):  # The classifier has applied it only to its own codes.
            findings = [
                finding for finding in findings if finding.probability >= confidence.get(finding.code, 0)
            ]
        text, directives = self._blocks.text, self._blocks.get_directives()
        if findings and directives:
            suppressed = SpanSet(find_suppressed_spans(text, directives))
            findings = [finding for finding in findings if finding.start not in suppressed]
        patterns = [*router.options.ignore, *self._get_directive_arguments("pattern")]
        if findings and patterns:
            ignored = SpanSet(find_matched_spans(text, patterns))
            findings = [finding for finding in findings if not ignored.overlaps(finding.start, finding.end)]
        if findings and (patterns := self._get_directive_arguments("include")):
            included = SpanSet(find_matched_spans(text, patterns))
            findings = [finding for finding in findings if included.overlaps(finding.start, finding.end)]
        return sorted(findings, key=attrgetter("start"))

    def _iter_findings(self, entries: list[ParagraphEntry]) -> Iterator[Finding]:
        first_use: dict[str, Block] = {}
        for entry in entries:
            paragraph = entry.paragraph
            # Each block has its own first use of an identifier, and only the file's first is reported.
            is_identifier = paragraph.kind == "identifier" and paragraph.text.isidentifier()
            if not is_identifier or first_use.setdefault(paragraph.text, entry.block) is entry.block:
                yield from self._get_entry_findings(entry)

    def _get_entry_findings(self, entry: ParagraphEntry) -> list[Finding]:
        """Return a paragraph's findings. While its detections are unchanged, cached ones are only shifted."""
        router = self._router
        assert router
        assert entry.passage
        detections, shift = entry.passage.detections, entry.block.shift
        if entry.cached_findings and entry.cached_findings[0] is detections:
            _, old_shift, findings = entry.cached_findings
            if delta := shift - old_shift:
                findings = [
                    Finding(finding.start + delta, finding.end + delta, *_GET_FIELDS_AFTER_SPAN(finding))
                    for finding in findings
                ]
        else:
            mapper = SourceMapper(self._blocks.text, shift, entry.paragraph)
            model = router.stores[entry.tag].model
            findings = [
                build_finding(mapper, *detection, is_language_certain=entry.resolution.is_unambiguous)
                for detection in detections
                if not is_parse_artifact(mapper, model, router.options, *detection[:3])
            ]
            findings = [
                finding
                for finding in findings
                if finding.code == "forbidden-word" or not router.is_accepted_elsewhere(entry, finding.word)
            ]
        entry.cached_findings = detections, shift, findings
        return findings

    def get_skipped_spans(self) -> list[SkippedSpan]:
        """Return the prose that has no model for its language or that a directive suppresses, in order."""
        text, directives = self._blocks.text, self._blocks.get_directives()
        directive_spans = {
            (directive.start + shift, directive.end + shift) for shift, directive in directives
        }
        suppressed = SpanSet(set(find_suppressed_spans(text, directives)) - directive_spans)
        return find_skipped_spans(self._router.entries if self._router else (), suppressed)

    def get_completion_context(self, offset: int) -> str | None:
        """Return the sentence up to `offset`, including a partial word. None outside prose and comments."""
        if (
            not (router := self._router)
            or not (entry := router.find_entry_at(offset))
            or entry.paragraph.kind == "string"
        ):
            return None
        before = get_text_before(self._blocks.text, entry.block.shift, entry.paragraph, offset)
        return before and (
            router.get_model(entry.resolution.language) or router.model
        ).tokenizer.get_unfinished_sentence(before)

    def get_paragraph_at(self, offset: int) -> tuple[Paragraph, int] | None:
        """Return the last paragraph that starts at or before `offset` in its block, and the block's shift."""
        entry = self._router.find_entry_at(offset) if self._router else None
        return (entry.paragraph, entry.block.shift) if entry else None

    def get_model_at(self, offset: int) -> "Model | None":
        """Return the model for the prose, comment or string at `offset`. None if its language has no model."""
        if (router := self._router) and (entry := router.find_entry_at(offset)):
            return router.get_model(entry.resolution.language)
        return None


def _collect_local_words(blocks: list[Block]) -> tuple[frozenset[str], frozenset[str]]:
    """Return (words that the directives in `blocks` accept, identifiers in `blocks`)."""
    directives = (
        directive for block in blocks for directive in block.directives if directive.action == "words"
    )
    words = frozenset(word for directive in directives for word in directive.arguments)
    return words, frozenset().union(*{block.identifiers for block in blocks})


def check(text: str, parse: Format, model: "Model", options: Options = Options()) -> list[Finding]:  # noqa: B008
    """Return the findings in a whole text, in order."""
    checker = Checker(parse)
    checker.update(text, model, options)
    while checker.score_pending():
        pass
    return checker.get_findings()
