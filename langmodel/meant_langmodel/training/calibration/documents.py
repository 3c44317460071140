"""Builds calibration documents from a project's corrected text and the errors fixed in its history."""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz.distance import Postfix, Prefix

from meant_langmodel.channel.candidates import CandidateGenerator
from meant_langmodel.text.tokens import Tokenizer
from meant_langmodel.training.calibration.calibrate import CalibrationDocument
from meant_langmodel.training.labelled import LabelledSentence

_DOCUMENT_SIZES = (12, 50, 200)
_SPACING_ERROR_RATE = 4e-5
"""Few splits and merges are labelled, so synthetic ones are added, each at this rate per word."""
_TWO_WORDS = re.compile(r"(?<!\S)(?=([a-z]+) ([a-z]+) )")


def reinsert_errors(
    text: Sequence[str], errors: Iterable[LabelledSentence], tokenizer: Tokenizer
) -> list[LabelledSentence]:
    """Return `text` with each error reinserted: into its sentence if that remains, else next to a similar one."""
    sentences_by_key = defaultdict(set)
    for index, sentence in enumerate(text):
        for key in tokenizer.get_keys(sentence):
            sentences_by_key[key].add(index)
    slots = [[LabelledSentence.from_correct_text(sentence)] for sentence in text]
    for error in errors:
        similarities: Counter[int] = Counter()
        for key in set(tokenizer.get_keys(error.meant)):
            if len(sentences_by_key[key]) < len(text) / 20:
                similarities.update(
                    dict.fromkeys(
                        sentences_by_key[key],
                        round(100 * math.log(len(text) / (len(sentences_by_key[key]) + 1))),
                    )
                )
        best_index = max(sorted(similarities), key=similarities.__getitem__, default=0)
        if not slots[best_index][-1].labels and (applied := _apply_error(error, text[best_index], tokenizer)):
            slots[best_index][-1] = applied
        else:
            slots[best_index].insert(0, error)
    return [sentence for slot in slots for sentence in slot]


def _apply_error(error: LabelledSentence, sentence: str, tokenizer: Tokenizer) -> LabelledSentence | None:
    """Return `sentence` with `error` applied, or None if it lacks the corrected words and their neighbours.

    A commit may show only one line of a sentence. Used as they are, all fragments would appear to contain errors.
    """
    typed, meant = error.typed.split(), error.meant.split()
    start = Prefix.similarity(typed, meant)
    suffix_length = Postfix.similarity(typed[start:], meant[start:])
    wrong, right = (
        " ".join(words[max(start - 1, 0) : len(words) - suffix_length + 1]) for words in (typed, meant)
    )
    before, match, after = f" {sentence} ".partition(f" {right} ")
    return (
        LabelledSentence.from_pair(f"{before} {wrong} {after}".strip(), sentence, tokenizer)
        if match
        else None
    )


def _add_spacing_error(
    sentence: LabelledSentence, candidates: CandidateGenerator, rng: random.Random
) -> LabelledSentence:
    """Return `sentence`, with a small probability of a removed or an inserted space."""
    text, lexicon = sentence.typed, candidates.lexicon
    if sentence.labels or rng.random() > 2 * _SPACING_ERROR_RATE * len(text.split()):
        return sentence
    removes_space, replacements = rng.random() < 0.5, []
    for match in _TWO_WORDS.finditer(text):
        offset, (first, second) = match.start(), match.groups()
        if not removes_space:
            replacements += [
                (offset, first, " ".join(lexicon.keys[half] for half in pair))
                for pair in candidates.find_splits(first)
            ]
        elif (lexicon.get_id(first), lexicon.get_id(second)) in candidates.find_splits(first + second):
            replacements.append((offset, f"{first} {second}", first + second))
    if not replacements:
        return sentence
    offset, meant, typed = rng.choice(replacements)
    return (
        LabelledSentence.from_pair(
            text[:offset] + typed + text[offset + len(meant) :], text, lexicon.language.tokenizer
        )
        or sentence
    )


def group_into_documents(
    sentences: Iterable[LabelledSentence], candidates: CandidateGenerator
) -> Iterator[CalibrationDocument]:
    """Group `sentences` into documents of several lengths, since a corpus has no document boundaries."""
    rng = random.Random(0)
    remaining = [_add_spacing_error(sentence, candidates, rng) for sentence in sentences]
    while remaining:
        size = rng.choice(_DOCUMENT_SIZES)
        yield CalibrationDocument(remaining[:size])
        del remaining[:size]
