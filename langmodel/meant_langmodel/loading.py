"""Opens a model directory, and fills in what a user's model lacks from the installed English model."""

from pathlib import Path

from meant_langmodel import packs
from meant_langmodel.channel.candidates import CandidateGenerator
from meant_langmodel.extension import extend_model
from meant_langmodel.lexicon.lexicon import Lexicon
from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.source.letters import LetterModel
from meant_langmodel.source.ngram import NGrams, NGramSource
from meant_langmodel.storage.migration import migrate_store
from meant_langmodel.storage.model_store import ModelStore, open_store, wrap_read_errors
from meant_langmodel.tuning import Tuning

_INHERITED_PREFIXES = ("weights", "letters", "rare", "function-words")
"""File prefixes of the English model that do not depend on word ids, and so work with any English lexicon."""


def open_model(path: Path) -> ModelStore:
    """Open `path`, migrate it to the current format, and add the files that it inherits from the English model.

    A manifest without "passes" denotes an English model, which inherits the installed passes. Any model without
    weights inherits the English ones.
    """
    with wrap_read_errors(path):
        store = migrate_store(open_store(path))
    if "passes" not in store.manifest:
        english = open_store(packs.ENGLISH_MODEL_PATH)
        store.manifest["passes"] = passes = english.manifest["passes"]
        store.inherit_files(english, (*_INHERITED_PREFIXES, *(name for name, _ in passes[1:])))
    elif not store.has_file("weights.json"):
        store.inherit_files(open_store(packs.ENGLISH_MODEL_PATH), ["weights"])
    return store


def load_components(store: ModelStore, tuning: Tuning) -> ModelComponents:
    base_store = open_store(packs.ENGLISH_MODEL_PATH) if store.manifest.get("extends") else store
    candidates = CandidateGenerator.load(base_store, Lexicon.load(base_store))
    ngrams: NGramSource = NGrams.load(base_store, "ngrams")
    if base_store is not store:
        candidates, ngrams = extend_model(candidates, ngrams, store)
    return ModelComponents(store, candidates, ngrams, LetterModel.load(store), tuning)
