"""Estimates the channel: each edit's count divided by its opportunities in real text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from rapidfuzz.distance import OSA

from meant_langmodel.channel.alignment import WORD_BOUNDARY, align
from meant_langmodel.channel.channel import Channel
from meant_langmodel.languages.language import Language

Pair = tuple[str, str]
"""(typed, meant)"""

_MAX_EDITS = 3
_MIN_COUNT = 0.1
# The error lists contain only one-word fixes, so these rates cannot be estimated from them.
_SPACING_RATES = {"split": 2e-5, "known split": 1e-2, "merge": 1e-3, "double": 3e-4}


def _count_opportunities(text: Mapping[str, float]) -> defaultdict[str, float]:
    """Return the count of each sequence of up to three letters in `text`. The empty sequence counts the gaps."""
    opportunities: defaultdict[str, float] = defaultdict(float)
    for word, count in text.items():
        opportunities[""] += count * (len(word) + 1)
        padded = WORD_BOUNDARY + word + WORD_BOUNDARY
        for length in (1, 2, 3):
            for index in range(len(padded) - length + 1):
                opportunities[padded[index : index + length]] += count
    return opportunities


def fit_channel(
    observed: Counter[Pair],
    text: Mapping[str, int],
    language: Language,
    others: Iterable[tuple[Pair, float]] = (),
) -> Channel:
    """Fit a channel to `observed`, all the errors made in writing a text with the word counts `text`.

    The weighted errors in `others` change the relative rates, but not their total.
    """
    meant_words: Counter[str] = Counter()
    for (_, meant), occurrences in observed.items():
        meant_words[meant] += occurrences
    written = Counter(text) | meant_words  # A word was meant at least as often as it was mistyped.

    counts: defaultdict[str, float] = defaultdict(float)
    kinds = dict.fromkeys(("insertion", "deletion", "substitution", "transposition", "multiple"), 0.5)
    total_weight = multi_edit_weight = phonetic_weight = 0.0
    for (typed, meant), weight in [*observed.items(), *others]:
        distance = OSA.distance(typed, meant)
        total_weight += weight
        multi_edit_weight += weight * (distance > 1)
        phonetic_weight += weight * (
            distance > 1 and language.get_phonetic_key(typed) == (language.get_phonetic_key(meant) or "")
        )
        for edit in align(meant, typed) if distance <= _MAX_EDITS else ():
            kinds[edit.kind] += weight
            for letters, replacement in edit.get_context_variants():
                counts[f"{letters}>{replacement}"] += weight

    opportunities = _count_opportunities(written)
    scale = observed.total() / total_weight
    error_rate = observed.total() / written.total()
    return Channel(
        counts={edit: round(count, 2) for edit, count in sorted(counts.items()) if count >= _MIN_COUNT},
        opportunities=dict(sorted(opportunities.items())),
        kinds={kind: scale * count / opportunities[""] for kind, count in kinds.items()},
        scale=scale,
        additional_edit_factor=max(1.0, (multi_edit_weight + 1) / (total_weight + 2) / error_rate),
        # A word has some hundred likely spellings by sound, which share this rate.
        words={"sound": error_rate * (phonetic_weight + 1) / (total_weight + 2) / 100, **_SPACING_RATES},
        keyboard=language.keyboard,
    )
