"""The English channel: the rates of edits to letters, of confusions between words, and of function words."""

import math
from collections import Counter
from collections.abc import Mapping, Set
from pathlib import Path

from meant_langmodel.lexicon.lexicon import Lexicon
from meant_langmodel.source.ngram import NGramSource
from meant_langmodel.storage.model_store import ModelStore
from meant_langmodel.text.tokens import fold_word
from meant_langmodel.training.counts.channel import Pair, fit_channel
from meant_langmodel.training.counts.confusions import ErrorData, build_candidates
from meant_langmodel.training.counts.function_words import fit_function_words
from meant_langmodel.training.english import history, sources
from meant_langmodel.training.english.boundaries import fit_boundaries
from meant_langmodel.training.english.relations import (
    describe_form_changes,
    find_homophones,
    find_nonstandard_forms,
    find_relations,
)

# Learners' errors and the list without frequencies differ from our users' errors, so they have lower weights.
_LEARNER_WEIGHT = 0.25
_LIST_WEIGHT = 0.03
_NAMES_IN_SOFTWARE = (
    "buildd buildds cacheable copyable creat crypted doas hilight hilighted hilighting hilights iff parm parms "
    "referer referers umount unmount uupdate"
)
"""The curated list has some of these as typos. Programs use them, so they are excluded from autofix."""


def build_channel(
    lexicon: Lexicon,
    ngrams: NGramSource,
    variants: Set[Pair],
    text: Mapping[str, int],
    errors: Path,
    store: ModelStore,
) -> None:
    """Writes the channel and the candidates' tables.

    `text` has the word counts of the repositories that the corpus holds, and `variants` the pairs of
    spellings of one word.
    """
    tokenizer = lexicon.language.tokenizer
    learners, listed = sources.load_learner_errors(errors), sources.load_listed_typos(errors)
    fixes = [fix for fix in sources.load_fixes(errors) if fix.repo in sources.CORPUS_BY_REPOSITORY]
    one_word = Counter((fold_word(fix.wrong), fold_word(fix.right)) for fix in fixes)
    channel = fit_channel(
        Counter(
            {pair: occurrences for pair, occurrences in one_word.items() if not lexicon.is_listed(pair[0])}
        ),
        text,
        lexicon.language,
        [
            *((pair, _LEARNER_WEIGHT) for pair in learners if " " not in "".join(pair)),
            *((pair, _LIST_WEIGHT) for pair in listed),
        ],
    )

    paragraphs = history.load_training_paragraphs(errors)
    with_text: Counter[Pair] = Counter()
    without_text: Counter[Pair] = Counter()
    for repo, sentences in paragraphs.items():
        (with_text if repo in sources.CORPUS_BY_REPOSITORY else without_text).update(
            (tokenizer.get_keys(sentence.typed)[index], meant[0])
            for sentence in sentences
            for index, (length, meant) in sentence.labels.items()
            if length == len(meant) == 1
        )
    with_text |= one_word  # The two lists overlap.
    revisions = history.load_revisions(errors, held_out=False)
    revised_pairs = Counter(
        (tokenizer.get_keys(sentence.typed)[index], meant[0])
        for sentence in revisions
        for index, (length, meant) in sentence.labels.items()
        if length == len(meant) == 1
    )
    # Repositories without text are assumed to have the same word distribution and error rate.
    scale = 1 + (without_text + revised_pairs).total() / with_text.total()
    all_text = {key: round(count * scale) for key, count in text.items()}
    all_sentences = [*(sentence for sentences in paragraphs.values() for sentence in sentences), *revisions]
    word_count = sum(all_text.values())
    token_counts = {
        key: all_text.get(key) or word_count * math.exp(ngrams.unigram[lexicon.get_id(key)])
        for key in lexicon.language.insertable_tokens
    }
    fit_function_words(list(token_counts), all_sentences, token_counts, tokenizer).save(store)
    # These revisions include rewordings, so a non-word in them is not an attested typo.
    without_text += Counter(
        {pair: count for pair, count in revised_pairs.items() if lexicon.is_listed(pair[0])}
    )

    software_names = set(_NAMES_IN_SOFTWARE.split())
    fix_counts, homophone_pairs = Counter(typed for typed, _ in listed), find_homophones(lexicon)
    curated = {
        typed: meant for typed, meant in listed if fix_counts[typed] == 1 and typed not in software_names
    }
    related = find_relations(lexicon, homophone_pairs)
    error_data = ErrorData(
        with_text + without_text,
        all_text,
        {*learners, *listed},
        curated,
        related,
        variants,
        homophone_pairs,
        habitual=find_nonstandard_forms(lexicon),
        groups=describe_form_changes(related, lexicon),
    )
    candidates = build_candidates(lexicon, channel, error_data, regress=True)
    joined_counts = Counter(
        " ".join(meant)
        for sentence in all_sentences
        for length, meant in sentence.labels.values()
        if length < len(meant) == 2
    )
    candidates.boundaries = fit_boundaries(candidates, ngrams, joined_counts, word_count)
    candidates.save(store)
