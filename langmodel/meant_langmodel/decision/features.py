"""Sentence-level features of each edit, in addition to the channel and language model scores."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.channel.edits import NO_WORD, ErrorType
from meant_langmodel.decision.kinds import KIND_BY_ERROR_TYPE
from meant_langmodel.lexicon.batch import Batch
from meant_langmodel.lexicon.lexicon import CODE_ID, NAME, NUMBER_ID, UNKNOWN_ID, Lexicon, Rarity
from meant_langmodel.search.lattice import Features, Lattice
from meant_langmodel.search.onsets import find_article_edits
from meant_langmodel.text.casing import Case

Mask = NDArray[np.bool_]
_JOINERS = ("-", "/")
_QUOTES = ('"', "'")


def compute_sentence_features(lattice: Lattice, lexicon: Lexicon) -> Features:
    """Return every feature that needs no network. `lattice` must already have "ngram" and "fluency".

    The constants only centre a feature near 0, so that its weight is fitted independently of the bias.
    """
    error_type_features = {
        f"slip: {error_type.name.lower()}": lattice.edits.error_type == error_type
        for error_type in ErrorType
        if error_type != ErrorType.LETTERS and error_type not in KIND_BY_ERROR_TYPE
    }
    return {
        "bias": np.ones(len(lattice.edits.token_index)),
        **_compute_score_features(lattice),
        **_compute_word_features(lattice, lexicon),
        **_compute_nonword_features(lattice, lexicon),
        **_compute_context_features(lattice, lexicon),
        **_compute_article_features(lattice, lexicon),
        **_compute_doubling_features(lattice, lexicon),
        **error_type_features,
    }


def _compute_score_features(lattice: Lattice) -> Features:
    edits, ngram = lattice.edits, lattice.features["ngram"]
    # This separates the ranking of a token's edits from the decision that there is an error.
    best = lattice.max_per_token(edits.channel + ngram)
    return {
        "channel": edits.channel + 10,
        "behind the best": edits.channel + ngram - best[edits.token_index],
        "ngram of an inflection": ngram * (edits.error_type == ErrorType.INFLECTION),
        "fluency of a split": lattice.features["fluency"] * (edits.error_type == ErrorType.SPLIT),
    }


def _compute_word_features(lattice: Lattice, lexicon: Lexicon) -> Features:
    """Return the context-free features of the typed word and the intended word."""
    batch, token_index, meant = lattice.batch, lattice.edits.token_index, lattice.edits.word
    typed, length, flags = (
        batch.ids[token_index],
        batch.lengths[token_index],
        np.frombuffer(lexicon.flags, np.uint8),
    )
    frequency = lexicon.log_counts[np.stack([typed, meant])] - lexicon.log_total + 12
    return {
        "unknown": typed == UNKNOWN_ID,
        "spelling": np.where(typed == UNKNOWN_ID, lattice.spelling_logp[token_index] + 20, 0),
        "typed frequency": np.where(typed == UNKNOWN_ID, 0, frequency[0]),
        "meant frequency": np.where(meant == NO_WORD, 0, frequency[1]),
        "length": np.log(length / 6),
        "short": length < 4,
        "one letter": length == 1,
        "typed a name": flags[typed] & NAME != 0,
        "meant a name": (flags[meant] & NAME != 0)
        & (meant != NO_WORD)
        & (batch.cases[token_index] == Case.LOWER),
    }


def _compute_nonword_features(lattice: Lattice, lexicon: Lexicon) -> Features:
    """Return features that suggest a non-word is a valid word missing from the lexicon. They are false for other
    edits.
    """
    rows, edits = lattice.is_nonword_edit, lattice.edits
    typed = [lattice.batch.keys[token_index] for token_index in edits.token_index[rows].tolist()]
    pairs = list(zip(typed, lexicon.keys.take(edits.word[rows]), strict=True))

    def build_column(predicate: Callable[[str, str], bool]) -> Mask:
        column = np.zeros(len(rows), bool)
        column[rows] = [predicate(*pair) for pair in pairs]
        return column

    derived = build_column(lambda key, _: lexicon.is_derived(key))
    return {
        "rare name": build_column(lambda key, _: lexicon.get_rarity(key) == Rarity.NAME)
        & (lattice.batch.cases[edits.token_index] != Case.LOWER),
        "derived": derived,
        "derived from it": derived & build_column(lambda key, meant: meant in key),
        "accented": build_column(lambda key, _: not key.isascii()),
        "ending": build_column(lambda key, meant: key.startswith(meant) or meant.startswith(key))
        & (edits.word_count == 1),
    }


def _match_punctuation(batch: Batch, lexicon: Lexicon, marks: tuple[str, ...]) -> Mask:
    """Return, for each token, whether it is one of `marks`."""
    return np.asarray((batch.ids[:, None] == [*map(lexicon.keys.get_index, marks)]).any(1))


def _compute_context_features(lattice: Lattice, lexicon: Lexicon) -> Features:
    """Return the features of capitalisation, the neighbouring tokens and the whole sentence."""
    batch, token_index = lattice.batch, lattice.edits.token_index
    case, sentence, after = (
        batch.cases[token_index],
        batch.sentence_index[token_index],
        token_index + lattice.edits.length,
    )
    capital, quote = (
        (batch.cases == Case.CAPITAL) & ~batch.is_sentence_start,
        _match_punctuation(batch, lexicon, _QUOTES),
    )

    def count_in_sentence(mask: Mask) -> NDArray[np.float64]:
        return np.asarray(np.bincount(batch.sentence_index, mask)[sentence], np.float64)

    def is_adjacent_to(mask: Mask) -> Mask:
        return np.asarray(mask[token_index - 1] | mask[after])

    word_count = np.maximum(count_in_sentence(batch.wordlike), 1)
    is_all_caps_sentence = count_in_sentence(batch.cases == Case.UPPER) > np.maximum(0.6 * word_count, 2)
    return {
        "opening capital": (case == Case.CAPITAL) & batch.is_sentence_start[token_index],
        "capital": capital[token_index],
        "capitals around": (case == Case.CAPITAL) & is_adjacent_to(capital),
        "upper case": (case == Case.UPPER) & ~is_all_caps_sentence,
        "joined": is_adjacent_to(_match_punctuation(batch, lexicon, _JOINERS)),
        "quoted": quote[token_index - 1] & quote.take(token_index + 1, mode="clip"),
        "beside code": is_adjacent_to((batch.ids == CODE_ID) | (batch.ids == NUMBER_ID)),
        "beside a non-word": is_adjacent_to(batch.nonword),
        "other non-words": (count_in_sentence(batch.nonword) - lattice.is_nonword_edit) / word_count,
        "fragment": 1 / word_count,
        "before code": np.isin(batch.ids[after], (CODE_ID, NUMBER_ID)),
        "before a capital": capital[after] | (batch.cases[after] == Case.UPPER),
        "before a mark": ~batch.wordlike[after],
        "after a mark": ~batch.wordlike[token_index - 1],
    }


def _compute_doubling_features(lattice: Lattice, lexicon: Lexicon) -> Features:
    """Return whether an edit would double a word, and whether a doubled word is part of a name ("the Error error")."""
    batch, edits = lattice.batch, lattice.edits
    before, after = batch.ids[edits.token_index - 1], batch.ids[edits.token_index + edits.length]
    doubled = edits.error_type == ErrorType.DOUBLE
    is_capitalised = (batch.cases != Case.LOWER) & ~batch.is_sentence_start
    return {
        "makes a double": ((edits.word == before) | (edits.word == after))
        & (edits.word_count == 1)
        & ~doubled,
        "doubled name": doubled
        & (is_capitalised[edits.token_index] | (before == lexicon.keys.get_index("-"))),
    }


def _compute_article_features(lattice: Lattice, lexicon: Lexicon) -> Features:
    """Return the features of an edit between "a" and "an", from the next word's initial sound.

    "article" is 1 if the edit agrees with that sound and -1 if it does not. The n-gram knows this only for words
    that it has seen after an article. "unheard article" marks an edit before code or a numeral.
    """
    batch, edits = lattice.batch, lattice.edits
    article, is_unheard = np.zeros(len(edits.token_index)), np.zeros(len(edits.token_index), bool)
    rows, agreement = find_article_edits(lattice, lexicon)
    article[rows] = agreement
    is_unheard[rows] = np.isin(batch.ids[edits.token_index[rows] + 1], (CODE_ID, NUMBER_ID))
    is_initialism = batch.cases[edits.token_index + edits.length] == Case.UPPER
    return {
        "article": article,
        "article of an initialism": article * is_initialism,
        "unheard article": is_unheard,
    }
