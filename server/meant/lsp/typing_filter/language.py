"""Detects a new paragraph that is too short yet for its language to be known."""

from typing import TYPE_CHECKING

from meant.checker import Finding, Options
from meant.lsp.typing_filter.sentence import OpenSentence
from meant_langmodel import find_pack, fold_word, get_installed_models, is_word

if TYPE_CHECKING:
    from meant_langmodel import Model

_MAX_WORD_COUNT = 12
"""With more words than this, the checker's language detection is reliable."""
_MAX_FREQUENT_RANK = 3000


def _is_typo_in_every_language(key: str, model: "Model") -> bool:
    """Return whether `key` is a known typo for `model`, and a word for no installed pack."""
    packs = filter(None, map(find_pack, get_installed_models()))
    return model.is_typo_or_derived(key) and all(pack.get_rank(key) is None for pack in packs)


def is_language_uncertain(sentence: OpenSentence, finding: Finding, options: Options) -> bool:
    """Return whether `finding` may only show that the paragraph is starting in another language.

    That is so while its unlisted words are at least as many as its frequent ones.
    """
    if options.language or sentence.is_terminated:
        return False
    model = sentence.model
    end_index = max(sentence.cursor_index - sentence.unfinished_length, sentence.to_index(finding.end))
    words = list(filter(is_word, model.tokenizer.get_keys(sentence.paragraph.text[:end_index])))
    if len(words) > _MAX_WORD_COUNT:
        return False
    ranks = list(map(model.get_rank, words))
    unlisted_count = ranks.count(None)
    if unlisted_count == 1 and _is_typo_in_every_language(fold_word(finding.typed), model):
        return False
    frequent_count = sum(rank is not None and rank < _MAX_FREQUENT_RANK for rank in ranks)
    return unlisted_count >= max(1, frequent_count)
