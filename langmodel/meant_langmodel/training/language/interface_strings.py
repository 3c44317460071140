"""Prepares the calibration data of the interface register, from the strings of real translation files."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from meant_langmodel.decision.document import DocumentStatistics
from meant_langmodel.decision.interface import compute_interface_features
from meant_langmodel.decision.kinds import ERROR_KINDS
from meant_langmodel.decision.site_collection import collect_error_sites
from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.search.lattice import Features, Lattice
from meant_langmodel.text.casing import get_case, match_case
from meant_langmodel.text.tokens import Tokenizer
from meant_langmodel.training.labelled import LabelledSentence
from meant_langmodel.training.language.error_examples import ErrorExample


def inject_errors(
    strings: Sequence[str], examples: Sequence[ErrorExample], tokenizer: Tokenizer
) -> list[LabelledSentence]:
    """Return `strings`, with each of `examples` applied to a random occurrence of its intended word, if any.

    Released translations have no labels, so the errors are borrowed from prose.
    """
    occurrences = defaultdict(list)
    for string_index, string in enumerate(strings):
        for token in tokenizer.tokenize(string):
            occurrences[token.key].append((string_index, token))
    sentences, rng = [*map(LabelledSentence.from_correct_text, strings)], random.Random(0)
    for typed, meant in (example.pair for example in examples):
        if occurrences[meant]:
            string_index, token = rng.choice(occurrences[meant])
            string = strings[string_index]
            word = match_case(typed, string[token.start : token.end])
            corrupted = string[: token.start] + word + string[token.end :]
            if labelled := LabelledSentence.from_pair(corrupted, string, tokenizer):
                sentences[string_index] = labelled
    return sentences


def build_interface_rows(
    components: ModelComponents,
    lattices: Sequence[Lattice],
    documents: Sequence[Sequence[LabelledSentence]],
    pass_names: Sequence[str],
) -> Features:
    """Return a row in the layout of `build_labelled_rows` for each candidate that the classifier would see.

    `lattices` has the lattice of each of `documents`, scored by the passes `pass_names`.
    """
    rows = []
    for lattice, sentences in zip(lattices, documents, strict=True):
        statistics = DocumentStatistics(Counter(lattice.batch.keys), components.candidates, components.tuning)
        is_plausible = lattice.features["odds"] > components.tuning.min_site_log_odds
        sites_by_sentence = collect_error_sites(
            [sentence.typed for sentence in sentences],
            lattice.take(lattice.is_nonword_edit | is_plausible),
            pass_names,
            components.candidates.lexicon,
        )
        for sentence, sites in zip(sentences, sites_by_sentence, strict=True):
            for site in sites:
                length, keys = sentence.labels.get(site.token_index, (0, ()))
                for index, candidate in enumerate(site.candidates):
                    typed_feature, meant_feature = statistics.compute_features(
                        site.key,
                        get_case(site.typed),
                        candidate.length,
                        candidate.words,
                        nonword=site.kind == "nonword",
                    )
                    rows.append(
                        {
                            **compute_interface_features(site, candidate),
                            "odds": candidate.log_odds,
                            "typed in document": typed_feature,
                            "meant in document": meant_feature,
                            "kind": ERROR_KINDS.index(site.kind),
                            "first": index == 0,
                            "error": bool(keys),
                            "right": (candidate.length, candidate.words) == (length, " ".join(keys)),
                        }
                    )
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}
