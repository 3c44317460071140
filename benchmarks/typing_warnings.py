"""Measures the warnings that the editor shows while a sentence is typed key by key.

    uv run python benchmarks/typing_warnings.py EVAL_DIRECTORY [--seed N] [--list]

It runs the server's own checker and typing filter in one process, so that it can pause after every key without
waiting. The sentences of a set rotate through five contexts.
"""

import argparse
import json
import random
import re
import statistics
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from meant.checker import Checker, Finding, Options, check
from meant.formats.registry import find_format
from meant.lsp.typing_filter.state import TextChange, TypingState
from meant.lsp.typing_filter.visibility import select_visible_findings
from meant_langmodel import OPAQUE, Model, load_model

CORRECT_SETS = ("docs", "web", "edited", "sites")
ERROR_SETS = ("commits", "docs", "web", "sites")
CONTEXTS = (
    ("markdown", "", "\n"),
    ("markdown", "We met on Monday. ", "The rest of the week was quiet.\n"),
    ("markdown", "- The first point\n- ", "\n- The last point\n"),
    ("python", "count = 0\n# ", "\ncount += 1\n"),
    ("commit", "Update the notes\n\n", "\n# Please enter the commit message for your changes.\n"),
)
"""A format, and the text before and after the cursor."""


class Sentence(NamedTuple):
    text: str
    errors: list[tuple[int, int, str]]
    """The start, end and kind of each labelled error."""


def read_sentences(path: Path, model: Model) -> Iterator[Sentence]:
    """Yield the whole sentences of 6 to 30 words that have no markup."""
    for document in map(json.loads, path.read_text("utf-8").split("\n")[:-1]):
        for paragraph in find_format(Path("a" + document["suffix"]))(document["text"]).paragraphs:
            for span in model.tokenizer.split_sentences(paragraph.text):
                start, end = paragraph.get_source_span(*span)
                text = re.sub(r"\s", " ", paragraph.text[slice(*span)])
                is_whole = 6 <= len(text.split()) <= 30 and text[0].isupper() and text[-1] in ".?!"
                if is_whole and end - start == len(text) and OPAQUE not in text:
                    errors = [
                        (error["start"] - start, error["end"] - start, error["kind"])
                        for error in document["errors"]
                        if error["start"] < end and start < error["end"]
                    ]
                    yield Sentence(text, errors)


def select_warnings(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.code != "unknown-word"]


def type_text(
    text: str, context: tuple[str, str, str], model: Model
) -> Iterator[tuple[int, list[Finding], list[Finding]]]:
    """After each key, and again after a pause, yield the typed length, all warnings and the visible ones."""
    format_name, before, after = context
    checker, state, options = Checker(find_format(language=format_name)), TypingState(), Options()
    for length, key in enumerate(text, 1):
        source = before + text[:length] + after
        checker.update(source, model, options)
        while checker.score_pending():
            pass
        findings = checker.get_findings()
        state = state.add_changes([TextChange(len(before) + length - 1, "", key)])
        for is_paused in (False, True):
            state = replace(state, is_paused=is_paused)
            visible = select_visible_findings(checker, source, findings, state, model, options).findings
            state = state.record_shown(visible)
            yield length, select_warnings(findings), select_warnings(visible)


def check_finished(text: str, context: tuple[str, str, str], model: Model) -> list[Finding]:
    format_name, before, after = context
    return select_warnings(check(before + text + after, find_format(language=format_name), model))


def overlaps_any(findings: list[Finding], start: int, end: int) -> bool:
    return any(finding.start < end and start < finding.end for finding in findings)


def measure_noise(sentences: list[Sentence], model: Model, lists_cases: bool) -> None:
    unfiltered_count = visible_count = 0
    for sentence, context in zip(sentences, cycle(CONTEXTS)):
        text = sentence.text + " "
        final = check_finished(text, context, model)
        has_unfiltered, transient = False, None
        for length, findings, visible in type_text(text, context, model):
            has_unfiltered |= any(not overlaps_any(final, other.start, other.end) for other in findings)
            for finding in visible:
                if not overlaps_any(final, finding.start, finding.end):
                    transient = transient or f"{text[:length]}|{text[length:]}  {finding.message}"
        unfiltered_count += has_unfiltered
        visible_count += bool(transient)
        if transient and lists_cases:
            print("transient:", transient, flush=True)
    print(
        f"{visible_count} of {len(sentences)} correct sentences drew a warning that the finished one lacks "
        f"({unfiltered_count} without the filter)",
        flush=True,
    )


def measure_delay(sentences: list[Sentence], count: int, model: Model, lists_cases: bool) -> None:
    delays, flicker_count = [], 0
    for (text, [(start, end, _)]), context in zip(sentences, cycle(CONTEXTS)):
        text += " "
        span = len(context[1]) + start, len(context[1]) + end
        if len(delays) == count or not overlaps_any(check_finished(text, context, model), *span):
            continue
        history = [
            (length, overlaps_any(visible, *span)) for length, _, visible in type_text(text, context, model)
        ]
        first_length = next(length for length, is_shown in history if is_shown)
        delays.append(len(text[end - 1 : first_length].split()) - 1)
        if gap := next((length for length, is_shown in history if length > first_length and not is_shown), 0):
            flicker_count += 1
            if lists_cases:
                print(f"flicker: {text[:gap]}|{text[gap:]}  {text[start:end]}", flush=True)
    print(
        f"{len(delays)} real-word errors: the warning came a median of {statistics.median(delays):g} words later "
        f"(mean {statistics.mean(delays):.1f}), and {flicker_count} disappeared again on the way"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("directory", type=Path, help="the directory of the evaluation sets")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sentences", type=int, default=200, help="the number of correct sentences")
    parser.add_argument("--errors", type=int, default=50, help="the number of real-word errors")
    parser.add_argument("--list", action="store_true", help="print each transient warning and each flicker")
    args = parser.parse_args()
    model, rng = load_model(None), random.Random(args.seed)
    sets = {
        name: list(read_sentences(args.directory / f"{name}.jsonl", model))
        for name in dict.fromkeys(CORRECT_SETS + ERROR_SETS)
    }
    correct = [
        sentence
        for name in CORRECT_SETS
        for sentence in rng.sample(
            [sentence for sentence in sets[name] if not sentence.errors], args.sentences // len(CORRECT_SETS)
        )
    ]
    measure_noise(correct, model, args.list)
    erroneous = [
        sentence
        for name in ERROR_SETS
        for sentence in sets[name]
        if [kind for _, _, kind in sentence.errors] == ["realword"]
    ]
    rng.shuffle(erroneous)
    measure_delay(erroneous, args.errors, model, args.list)


if __name__ == "__main__":
    main()
