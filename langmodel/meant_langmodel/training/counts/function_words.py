"""Estimates the omission and insertion rates of each function word."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from meant_langmodel.channel.function_words import FunctionWordRates
from meant_langmodel.text.tokens import Tokenizer
from meant_langmodel.training.labelled import LabelledSentence

_PRIOR_COUNT, _PRIOR_RATE = 2, 3e-5


def fit_function_words(
    words: Sequence[str], errors: Iterable[LabelledSentence], text: Mapping[str, float], tokenizer: Tokenizer
) -> FunctionWordRates:
    """Each rate is the word's count in `errors`, divided by its count in `text`, the text that they were made in.

    Both counts are smoothed towards `_PRIOR_RATE`, or a word that is rare in `text` would get a high rate.
    """
    omission_rates: Counter[str] = Counter()
    insertion_rates: Counter[str] = Counter()
    for error in errors:
        for index, (length, meant) in error.labels.items():
            if not length:
                omission_rates.update(meant)
            elif not meant:
                insertion_rates[tokenizer.get_keys(error.typed)[index]] += 1
    return FunctionWordRates(
        *(
            {
                word: round(
                    math.log((error_counts[word] + _PRIOR_COUNT) / (text[word] + _PRIOR_COUNT / _PRIOR_RATE)),
                    2,
                )
                for word in words
            }
            for error_counts in (omission_rates, insertion_rates)
        )
    )
