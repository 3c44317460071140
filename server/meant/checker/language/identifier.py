"""Names a text's language with py3langid, a byte n-gram classifier for 97 languages that is loaded on first use."""

import re
from functools import cache
from typing import Any

from meant_langmodel import Tokenizer, is_word

_SAMPLE_LENGTH = 1000
UNSPACED_WORD = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{2}")
"""About one word of a script that is written without spaces."""


@cache
def _load_identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_pickled_model(MODEL_FILE, norm_probs=True)


def identify_language(text: str, tokenizer: Tokenizer, *, excluded: str = "") -> tuple[str, float]:
    """Return (code, probability) for the most probable language of `text` other than `excluded`."""
    sample = text[:_SAMPLE_LENGTH]
    # Code would be detected as English, and Latin letters in Japanese text as a third language.
    words = UNSPACED_WORD.findall(sample) or [
        sample[start:end]
        for start, end, key, _ in tokenizer.tokenize(sample)
        if is_word(key) or not sample[start].isascii()
    ]
    identifier = _load_identifier()
    # Its features include the spaces around short words.
    counts = identifier.instance2fv(f" {' '.join(words)} ".encode(errors="ignore"))
    # `rank` multiplies the whole feature table, of which a sentence uses about 1%.
    [features] = counts.nonzero()
    probabilities = identifier.norm_probs(counts[features] @ identifier.nb_ptc[features] + identifier.nb_pc)
    ranking = (
        (identifier.nb_classes[index], float(probabilities[index])) for index in probabilities.argsort()[::-1]
    )
    return next(pair for pair in ranking if pair[0] != excluded)
