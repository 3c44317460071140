"""Combines a user's `--extend` model (only their words, counts and channel) with an installed base model.

An extension has its own word ids, so it stays valid when the base lexicon changes.
"""

from dataclasses import replace

import numpy as np

from meant_langmodel.channel.candidates import CandidateGenerator
from meant_langmodel.channel.channel import Channel
from meant_langmodel.channel.confusions import ConfusionTable
from meant_langmodel.lexicon.indexes import HashIndex
from meant_langmodel.lexicon.lexicon import SUGGESTIBLE, Lexicon
from meant_langmodel.source.mixture import Mixture
from meant_langmodel.source.ngram import NGrams, NGramSource
from meant_langmodel.storage.model_store import ModelStore
from meant_langmodel.storage.strings import StringTable


def build_extended_lexicon(base: Lexicon, extension: Lexicon, weight: float) -> Lexicon:
    """Append the extension's new keys to `base`, and scale its counts to `weight` of the combined total."""
    keys = StringTable([*base.keys, *(key for key in extension.keys if key not in base.keys)])
    ids, added_count = keys.get_indexes(list(extension.keys)), len(keys) - len(base)
    flags = np.frombuffer(base.flags + bytes(added_count), np.uint8).copy()
    flags[ids] = np.where(flags[ids], flags[ids], np.frombuffer(extension.flags, np.uint8))
    counts = np.pad(base.counts, (0, added_count))
    counts[ids] += (
        extension.counts / extension.counts.sum() * base.counts.sum() * weight / (1 - weight)
    ).astype(np.uint32)
    return replace(
        base, keys=keys, flags=flags.tobytes(), counts=counts, capitals=extension.capitals | base.capitals
    )


def extend_model(
    candidates: CandidateGenerator, source: NGramSource, store: ModelStore
) -> tuple[CandidateGenerator, NGramSource]:
    """Return the base model's `candidates` and n-gram `source`, combined with the extension in `store`."""
    base, extension, weight = candidates.lexicon, Lexicon.load(store), store.read_json("about")["share"]
    lexicon = build_extended_lexicon(base, extension, weight)
    ids, size = lexicon.get_ids(list(extension.keys)), len(lexicon)
    suggestible = lexicon.get_flag_mask(SUGGESTIBLE)
    suggestible[: len(base)] &= ~base.get_flag_mask(SUGGESTIBLE)
    table = candidates.confusions
    candidates = replace(
        candidates,
        lexicon=lexicon,
        boundaries=candidates.boundaries and replace(candidates.boundaries, lexicon=lexicon),
        confusions=replace(table, starts=np.pad(table.starts, (0, size - len(base)), "edge")),
        edit_index=candidates.edit_index.with_words(lexicon.keys, np.flatnonzero(suggestible).tolist()),
    )
    if store.has_file("channel.json"):
        typos = HashIndex.load(store, "typos")
        candidates = replace(
            candidates,
            channel=Channel.load(store, lexicon.language),
            confusions=ConfusionTable.load(store).remap_ids(ids, size),
            typos=replace(typos, ids=ids[typos.ids]),
            unambiguous_typos=HashIndex.from_entries(
                ()
            ),  # The base model's list holds only for keyboard errors.
        )
    ngrams = NGrams.load(store, "ngrams")
    return candidates, Mixture(source, ngrams, ids[: len(ngrams.unigram)], size, weight)
