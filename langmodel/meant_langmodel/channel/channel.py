"""P(typed | meant) for one word, from the rates of the letter edits that turn one into the other."""

import math
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache

from meant_langmodel.channel.alignment import LetterEdit, align
from meant_langmodel.languages.language import Language
from meant_langmodel.storage.model_store import ModelStore, map_fields_to_keys, map_keys_to_fields

_STORED_KEYS = {"additional_edit_factor": "further"}
_ROW_OFFSETS = (0, 0.25, 0.75)
"""The horizontal offset of each keyboard row, in key widths."""
_DEFAULT_KEY_DISTANCE = 5.0
_ADJACENT_KEY_FRACTION = 0.12
_ALPHABET_SIZE = 26
_MIN_SYSTEMATIC_COUNT = 5
_MIN_SYSTEMATIC_RATE = 0.005


@dataclass(eq=False)
class Channel:
    counts: dict[str, float]
    """The count of each edit, keyed by "meant>typed", for each of its context variants."""
    opportunities: dict[str, float]
    """The count of each intended letter sequence. The empty sequence counts the gaps between letters."""
    kinds: dict[str, float]
    """The rate of each kind of edit, used as the prior for unseen edits."""
    scale: float = 1.0
    """Scales counts pooled from several sources down to the natural error rate."""
    additional_edit_factor: float = 1.0
    """The factor by which an edit is more probable in a word that already has one."""
    words: dict[str, float] = field(default_factory=dict)
    """Rates per intended word, keyed by "sound", "split", "known split", "merge" and "double"."""
    keyboard: tuple[str, str, str] = Language.keyboard

    def __post_init__(self) -> None:
        self._get_contextual_logp = lru_cache(1 << 14)(self._compute_contextual_logp)
        self._key_positions = {
            letter: (row, column + row_offset)
            for row, (row_offset, letters) in enumerate(zip(_ROW_OFFSETS, self.keyboard, strict=True))
            for column, letter in enumerate(letters)
        }

    @classmethod
    def load(cls, store: ModelStore, language: Language) -> "Channel":
        return cls(**map_keys_to_fields(store.read_json("channel"), _STORED_KEYS), keyboard=language.keyboard)

    def save(self, store: ModelStore) -> None:
        values = {spec.name: getattr(self, spec.name) for spec in fields(self) if spec.name != "keyboard"}
        store.write_json("channel", map_fields_to_keys(values, _STORED_KEYS))

    def get_edit_rate(self, meant: str, typed: str) -> float:
        """Return the rate at which `typed` replaces `meant`, regardless of context."""
        return self._smooth_rate(meant, typed, self._compute_prior_rate(LetterEdit("", meant, typed, "")))

    def log_probability(self, typed: str, meant: str) -> float:
        """Return log P(typed | meant), for words that differ."""
        script = align(meant, typed)
        return sum(map(self._get_contextual_logp, script)) - math.log(self.additional_edit_factor)

    def find_systematic_corrections(self, typed: str) -> dict[str, float]:
        """Return log P(typed | meant) for each string that one or two systematic edits turn into `typed`."""
        after_one_edit = {
            meant: self.log_probability(typed, meant)
            for meant in sorted(self._invert_systematic_edits(typed))
        }
        after_two_edits = {
            meant: rate + self.log_probability(intermediate, meant)
            for intermediate, rate in after_one_edit.items()
            for meant in self._invert_systematic_edits(intermediate) - {typed}
        }
        return after_two_edits | after_one_edit

    def _invert_systematic_edits(self, typed: str) -> set[str]:
        """Return every string that one systematic edit turns into `typed`."""
        return {
            typed[:index] + meant + typed[index + len(replacement) :]
            for meant, replacement in self._systematic_edits
            for index in range(len(typed))
            if typed.startswith(replacement, index)
        }

    @cached_property
    def _systematic_edits(self) -> list[tuple[str, str]]:
        """Edits frequent enough to occur several times in a word, such as "rn" for "m" in OCR. Typing has none."""
        frequent_edits = (
            edit.split(">") for edit, count in self.counts.items() if count >= _MIN_SYSTEMATIC_COUNT
        )
        return [
            (meant, replacement)
            for meant, replacement in frequent_edits
            if meant and replacement and meant[0] != replacement[0] and meant[-1] != replacement[-1]
            if self.get_edit_rate(meant, replacement) >= _MIN_SYSTEMATIC_RATE
        ]

    def _compute_contextual_logp(self, edit: LetterEdit) -> float:
        """Return the log rate of `edit` given its two neighbouring letters."""
        without_context, left, right = edit.get_context_variants()
        base_rate = self.get_edit_rate(*without_context)
        rate = math.sqrt(self._smooth_rate(*left, base_rate) * self._smooth_rate(*right, base_rate))
        return math.log(min(rate * self.additional_edit_factor, max(0.5, rate)))

    def _compute_key_proximity(self, meant: str, typed: str) -> float:
        """Return the fraction of substitutions for `meant` that hit `typed`, which falls with key distance."""
        keys = self._key_positions
        distance = (
            math.dist(keys[meant], keys[typed]) if meant in keys and typed in keys else _DEFAULT_KEY_DISTANCE
        )
        return _ADJACENT_KEY_FRACTION / distance**2

    def _compute_prior_rate(self, edit: LetterEdit) -> float:
        """Return the prior rate of an edit that is absent from the training data."""
        if edit.kind == "multiple":
            steps = align(edit.meant, edit.typed, merge=False)
            return (
                math.prod(
                    self.get_edit_rate(step.meant, step.typed) * self.additional_edit_factor for step in steps
                )
                / self.additional_edit_factor
            )
        if edit.kind == "substitution":
            return self.kinds[edit.kind] * self._compute_key_proximity(edit.meant, edit.typed)
        return self.kinds[edit.kind] / (_ALPHABET_SIZE if edit.kind == "insertion" else 1)

    def _smooth_rate(self, meant: str, typed: str, prior: float) -> float:
        """Return the discounted count over the opportunities, plus `prior`, which decays as opportunities grow."""
        count, opportunity_count = (
            self.counts.get(f"{meant}>{typed}", 0.0),
            self.opportunities.get(meant, 0.0),
        )
        observed_rate = self.scale * count * count / (count + 0.5) / (opportunity_count + 50)
        return observed_rate + prior / (1 + 2 * prior / self.scale * opportunity_count)
