"""The sentence-level channel: the rates at which function words are omitted or wrongly inserted."""

from collections.abc import Mapping
from typing import NamedTuple

from meant_langmodel.storage.model_store import ModelStore, map_fields_to_keys, map_keys_to_fields

_STORED_KEYS = {"omission_rates": "left_out", "insertion_rates": "left_in"}


class FunctionWordRates(NamedTuple):
    """Log probability, for each occurrence of a word, that it is omitted or wrongly inserted. Keyed by lowercase
    word.
    """

    omission_rates: Mapping[str, float]
    insertion_rates: Mapping[str, float]

    @classmethod
    def load(cls, store: ModelStore) -> "FunctionWordRates":
        return cls(**map_keys_to_fields(store.read_json("function-words"), _STORED_KEYS))

    def save(self, store: ModelStore) -> None:
        store.write_json("function-words", map_fields_to_keys(self._asdict(), _STORED_KEYS))
