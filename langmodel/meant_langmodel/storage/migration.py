"""Migrates a model of an older format in memory. The directory on disk is never modified."""

from io import BytesIO

import numpy as np

from meant_langmodel.storage.keyset import KeySet
from meant_langmodel.storage.model_store import FORMAT_VERSION, ModelStore


def migrate_store(store: ModelStore) -> ModelStore:
    """Return `store` in the current format, with all of the user's words, counts and channel.

    Formats 1 to 3 contained copies of the English model's networks, letter model and weights. These are dropped, so
    that the installed ones are used. An `--extend` model contained the user's counts already merged with English,
    and so opens as a complete English model.
    """
    if store.manifest["format"] == FORMAT_VERSION:
        return store
    is_extension = store.read_json("lexicon")["english"]
    dropped_prefixes = ("weights", "encoder", "cloze", "letters") if is_extension else ("weights",)
    files = {name: file for name, file in store.files.items() if not name.startswith(dropped_prefixes)}
    if store.manifest["format"] == 1:  # Its n-grams had 64-bit keys.
        for name in [
            name.removesuffix(".npy") for name in files if name.endswith(("-contexts.npy", "-grams.npy"))
        ]:
            keys = KeySet.from_sorted(store.read_array(name))
            for part, array in ((name, keys.low), (f"{name}-starts", keys.starts)):
                np.save(buffer := BytesIO(), array)
                files[f"{part}.npy"] = buffer.getvalue()
    declared = {"language": "en"} if is_extension else {"passes": [["ngram", "ngram"]]}
    return ModelStore(store.path, {**store.manifest, **declared}, files)
