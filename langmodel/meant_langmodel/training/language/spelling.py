"""A language's channel: the rates of edits to letters, and of confusions between words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, permutations

import numpy as np
from rapidfuzz.distance import Prefix

from meant_langmodel.channel.candidates import CandidateGenerator
from meant_langmodel.channel.confusions import ConfusionTable
from meant_langmodel.channel.edits import ErrorType
from meant_langmodel.languages.language import Language, strip_accents
from meant_langmodel.lexicon.lexicon import LISTED, Lexicon
from meant_langmodel.text.tokens import is_word
from meant_langmodel.training.counts.channel import Pair, fit_channel
from meant_langmodel.training.counts.confusions import ErrorData, build_candidates
from meant_langmodel.training.language.error_examples import ErrorExample

WORDS_PER_ERROR = 1000
"""A list of fixes does not give the size of its text, so this is assumed."""
_ACCENT_ERROR_WEIGHT = 0.1
"""The weight of synthetic accent errors relative to real errors. They give unseen accent edits a high rate."""
_ACCENTED_WORD_COUNT = 2000
_SECOND_PERSON_PENALTY = 4.5
"""The log of the factor by which second-person forms may be more frequent in a document than in the corpus."""
_ACCENT_GROUP = ("accented", "otherwise")


def _estimate_word_counts(lexicon: Lexicon, examples: Sequence[ErrorExample]) -> dict[str, int]:
    """Estimate the word counts of the text that `examples` came from: half from their lines, half from the corpus."""
    keys = lexicon.language.tokenizer.get_keys
    lines = Counter(key for example in examples for key in keys(example.sentence.meant) if is_word(key))
    half = WORDS_PER_ERROR * len(examples) / 2
    counts = lexicon.counts * (half / lexicon.counts.sum())
    np.add.at(counts, lexicon.get_ids(list(lines)), np.array(list(lines.values())) * (half / lines.total()))
    return {
        key: round(count)
        for key, count in zip(lexicon.keys, counts.tolist(), strict=True)
        if count > 0.5 and is_word(key)
    }


def _generate_accent_errors(
    text: dict[str, int], language: Language, total: float
) -> Iterator[tuple[Pair, float]]:
    """Yield frequent words with one letter unaccented or transliterated, with weights that sum to `total`."""
    accented = Counter({key: count for key, count in text.items() if not key.isascii()})
    errors = [
        ((key[:index] + typed + key[index + 1 :], key), count)
        for key, count in accented.most_common(_ACCENTED_WORD_COUNT)
        for index, letter in enumerate(key)
        for typed in sorted({strip_accents(letter), language.transliterations.get(letter, letter)} - {letter})
    ]
    scale = total / max(sum(count for _, count in errors), 1)
    return ((pair, count * scale) for pair, count in errors)


def _find_relations(lexicon: Lexicon) -> ErrorData:
    """Return the pairs that the language's rules make candidates for each other, and those that they exclude."""
    language, ids = lexicon.language, np.flatnonzero(lexicon.get_flag_mask(LISTED))
    listed, used = set(lexicon.keys.take(ids)), lexicon.keys.take(ids[lexicon.counts[ids] > 1])
    forms = [
        (typed, meant) for meant in used for typed in language.generate_inflections(meant) if typed in listed
    ]
    groups = {
        (typed, meant): (typed[stem:], meant[stem:])
        for typed, meant in forms
        for stem in [Prefix.similarity(typed, meant)]
    }
    by_unaccented = groupby(sorted(listed, key=strip_accents), strip_accents)
    accents = {pair for _, words in by_unaccented for pair in permutations(words, 2)} - groups.keys()
    confused = {
        (typed, meant) for line in language.confusion_sets for typed, meant in permutations(line.split(), 2)
    }
    variants = {(word, other) for word in listed for other in language.get_spelling_variants(word)}
    return ErrorData(
        relations=dict.fromkeys(forms, ErrorType.INFLECTION)
        | dict.fromkeys(accents, ErrorType.LETTERS)
        | dict.fromkeys(confused, ErrorType.CONFUSED),
        variants=variants | {(other, word) for word, other in variants},
        homophones=confused,
        groups=groups | dict.fromkeys(accents, _ACCENT_GROUP),
    )


def _penalise_second_person_edits(table: ConfusionTable, lexicon: Lexicon) -> ConfusionTable:
    """Return `table` with lower rates for typed second-person forms, whose probability the n-gram underestimates."""
    is_second_person = np.array(
        [lexicon.language.is_second_person(key, lexicon.classes) for key in lexicon.keys]
    )
    penalty_mask = is_second_person[table.typed] & ~is_second_person[table.words]
    return replace(table, rates=(table.rates - _SECOND_PERSON_PENALTY * penalty_mask).astype(np.float16))


def fit_candidates(lexicon: Lexicon, examples: Sequence[ErrorExample]) -> CandidateGenerator:
    """Fit the channel and the candidate tables. No typo in them is curated, so none is eligible for autofix."""
    text, observed = _estimate_word_counts(lexicon, examples), Counter(example.pair for example in examples)
    nonwords = (
        Counter({pair: count for pair, count in observed.items() if not lexicon.is_listed(pair[0])})
        or observed
    )
    accents = _generate_accent_errors(text, lexicon.language, _ACCENT_ERROR_WEIGHT * nonwords.total())
    channel = fit_channel(nonwords, text, lexicon.language, accents)
    errors = replace(_find_relations(lexicon), natural=observed, text=text)
    candidates = build_candidates(lexicon, channel, errors, regress=True)
    confusions = _penalise_second_person_edits(candidates.confusions, lexicon)
    return replace(
        candidates, confusions=confusions, phonetic_index=candidates.phonetic_index.truncate_hashes()
    )
