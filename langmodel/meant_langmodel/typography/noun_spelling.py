"""Words that a dialect spells one way as a verb and another as a noun, such as the British "license" and "licence"."""

import numpy as np

from meant_langmodel.channel.edits import EditArray, ErrorType
from meant_langmodel.languages.language import NounSpelling
from meant_langmodel.lexicon.batch import Batch, Sentence
from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.search.ratios import compute_log_ratios, compute_typed_logp

_MIN_LOG_RATIO = 0.5


def is_noun(components: ModelComponents, sentence: str, token_index: int, spelling: NounSpelling) -> bool:
    """Whether the token at `token_index` in `sentence`, which has the verb's form of `spelling`, is used as a noun.

    The corpus mixes dialects, so its counts of the word itself say nothing. The context is scored with words
    that are only nouns and only verbs in its position.
    """
    lexicon, source = components.candidates.lexicon, components.ngrams
    batch = Batch.from_sentences([Sentence.from_text(sentence, lexicon.language.tokenizer)], lexicon)
    typed_logp = compute_typed_logp(batch, source)

    def compute_fit(proxies: tuple[str, ...]) -> float:
        ids = lexicon.get_ids(proxies)
        edits = EditArray.from_columns(np.full(len(ids), token_index + 1), 1, ids, ErrorType.LETTERS, ids * 0)
        return float(compute_log_ratios(batch, edits, source, typed_logp).fluency.mean())

    return compute_fit(spelling.noun_proxies) - compute_fit(spelling.verb_proxies) >= _MIN_LOG_RATIO
