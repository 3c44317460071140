"""Synthetic errors of the kinds that histories label too rarely to fit a head on."""

import random
import re
from collections.abc import Collection, Iterator, Sequence

from meant_langmodel.text.tokens import Tokenizer
from meant_langmodel.training.labelled import LabelledSentence

_TWO_WORDS = re.compile(r"(?<!\S)(?=([a-z]+) ([a-z]+) )")
_SWAP_RATE, _MOVED_SPACE_RATE, _RUN_ON_RATE = 2e-3, 1e-3, 2e-3
"""Per sentence. They are above the real rates, for which each head's offset corrects."""
_JOIN_RATE = 0.03
"""Per occurrence of two words whose concatenation is a valid word."""


def add_synthetic_errors(
    sentences: Sequence[LabelledSentence], joinable_pairs: Collection[str], tokenizer: Tokenizer
) -> Iterator[LabelledSentence]:
    """Yield `sentences`, a few of the correct ones with swapped or joined words, a moved space or a run-on."""
    rng = random.Random(len(sentences))
    for sentence, following in zip(sentences, [*sentences[1:], sentences[0]], strict=True):
        text, corrupted = sentence.typed, None
        if not sentence.labels and (matches := list(_TWO_WORDS.finditer(text))):
            if replacements := list(_draw_replacements(matches, joinable_pairs, rng)):
                match, typed = replacements[0]
                typed = text[: match.start()] + typed + text[match.end(2) :]
                corrupted = LabelledSentence.from_pair(typed, text, tokenizer)
            elif rng.random() < _RUN_ON_RATE and text.endswith(".") and following.meant[0].isupper():
                typed = f"{text[:-1]} {following.meant[0].lower()}{following.meant[1:]}"
                corrupted = LabelledSentence.from_pair(typed, f"{text} {following.meant}", tokenizer)
        yield corrupted or sentence


def _draw_replacements(
    matches: list[re.Match[str]], joinable_pairs: Collection[str], rng: random.Random
) -> Iterator[tuple[re.Match[str], str]]:
    """Yield some of `matches`, each with an erroneous text for its two words."""
    for match in matches:
        if " ".join(match.groups()) in joinable_pairs and rng.random() < _JOIN_RATE:
            yield match, "".join(match.groups())
    first, second = (match := rng.choice(matches)).groups()
    if rng.random() < _SWAP_RATE:
        yield match, f"{second} {first}"
    if rng.random() < _MOVED_SPACE_RATE and min(len(first), len(second)) > 1:
        yield match, rng.choice((f"{first[:-1]} {first[-1]}{second}", f"{first}{second[0]} {second[1:]}"))
