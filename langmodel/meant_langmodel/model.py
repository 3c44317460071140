"""A trained model and its query interface."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from rapidfuzz.distance import LCSseq

from meant_langmodel import packs
from meant_langmodel.channel.candidates import CandidateGenerator
from meant_langmodel.decision.detection import Detection
from meant_langmodel.decision.error_site import ErrorSite
from meant_langmodel.decision.site_collection import collect_error_sites
from meant_langmodel.decision.weights import Weights, apply_weights
from meant_langmodel.document_state import DocumentState
from meant_langmodel.languages.language import Language
from meant_langmodel.lexicon.batch import Batch, Sentence
from meant_langmodel.lexicon.lexicon import LISTED, Lexicon, Rarity
from meant_langmodel.loading import load_components, open_model
from meant_langmodel.passes.classes import ClassPass
from meant_langmodel.passes.components import ModelComponents, Pass
from meant_langmodel.passes.network import NetworkPass
from meant_langmodel.passes.ngram import NGramPass
from meant_langmodel.passes.rescoring import RescoringPass
from meant_langmodel.predict import Predictor
from meant_langmodel.search.lattice import Lattice, build_lattice
from meant_langmodel.storage.model_store import wrap_read_errors
from meant_langmodel.text.casing import match_case
from meant_langmodel.text.tokens import Tokenizer, fold_word
from meant_langmodel.typography.noun_spelling import is_noun
from meant_langmodel.typography.punctuation import PunctuationChecker
from meant_langmodel.typography.words import TypographyChecker

PASS_TYPES: dict[str, Callable[[str, ModelComponents], Pass]] = {
    "ngram": NGramPass,
    "classes": ClassPass,
    "network": NetworkPass,
    "rereading": RescoringPass,
}
"""The constructor for each pass type that a manifest may declare."""
_MIN_CONTEXT_FREE_TYPO_LENGTH = 5
_MAX_ABBREVIATION_LENGTH = 6


@dataclass(frozen=True, eq=False)
class Model:
    """Outside this package, use the methods, `tokenizer` and `predictor`, and not the other components."""

    components: ModelComponents
    weights: Weights

    @classmethod
    def load(cls, path: Path | None = None) -> "Model":
        """Load the model in directory `path`, by default the bundled English model. Raises ModelError."""
        store = open_model(path or packs.ENGLISH_MODEL_PATH)
        with wrap_read_errors(store.path):
            weights = Weights.load(store)
            model = cls(load_components(store, weights.tuning), weights)
            if unweighted_passes := [
                model_pass.name for model_pass in model.passes if model_pass.name not in weights.heads
            ]:
                raise ValueError(f"it has no weights for the pass {unweighted_passes[0]}")
        return model

    @cached_property
    def passes(self) -> list[Pass]:
        return [
            PASS_TYPES[kind](name, self.components) for name, kind in self.components.store.manifest["passes"]
        ]

    @property
    def path(self) -> Path:
        return self.components.store.path

    @property
    def fingerprint(self) -> str:
        """A hash that differs between any two models that could give different results."""
        return str(self.components.store.manifest["fingerprint"])

    @property
    def candidates(self) -> CandidateGenerator:
        return self.components.candidates

    @property
    def lexicon(self) -> Lexicon:
        return self.candidates.lexicon

    @property
    def language(self) -> Language:
        return self.lexicon.language

    @property
    def language_code(self) -> str | None:
        """None for a user's model that was trained without `--language`."""
        return self.language.code or None

    @property
    def pass_names(self) -> list[str]:
        return [model_pass.name for model_pass in self.passes]

    @property
    def tokenizer(self) -> Tokenizer:
        return self.language.tokenizer

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor(self.lexicon, self.components.ngrams)

    @cached_property
    def typography(self) -> TypographyChecker:
        return TypographyChecker(self.components)

    @cached_property
    def punctuation(self) -> PunctuationChecker:
        return PunctuationChecker(self.components)

    def build_lattice(self, sentences: Sequence[str]) -> Lattice:
        """Build the lattice of all candidate edits for `sentences`, before any pass has scored it."""
        batch = Batch.from_sentences(
            [Sentence.from_text(text, self.tokenizer) for text in sentences], self.lexicon
        )
        return build_lattice(batch, self.candidates, self.components.letters, self.components.tuning)

    def score_sentences(
        self, sentences: Sequence[str], *, fast: bool = False, threads: int | None = None
    ) -> list[tuple[ErrorSite, ...]]:
        """Return the error sites of each sentence. This is the expensive step; `fast` runs only the first pass.

        The result for a sentence depends only on its text, so it can be cached. `threads` limits a network's
        inference threads, and defaults to the core count, up to a small maximum.
        """
        if not sentences:
            return []
        lattice, passes = self.build_lattice(sentences), self.passes[:1] if fast else self.passes
        for model_pass in passes:
            lattice, scored = model_pass.score(lattice, last=model_pass is passes[-1], threads=threads)
            lattice = apply_weights(lattice, scored, self.weights.heads[model_pass.name])
        lattice = lattice.take(
            lattice.is_nonword_edit | (lattice.features["odds"] > self.components.tuning.min_site_log_odds)
        )
        return collect_error_sites(
            sentences, lattice, [model_pass.name for model_pass in passes], self.lexicon
        )

    def create_document(self, text: str = "") -> DocumentState:
        """Create the state of a document, from which its classifier (the cheap step) is made."""
        document = DocumentState(self.components, self.weights)
        document.update_texts([(text, 1)])
        return document

    def detect_typography_errors(self, sentence: str, preceding_text: str = "") -> Iterable[Detection]:
        """Return the errors of capitalisation and spacing in `sentence`, which need no scoring.

        `preceding_text` is the end of the paragraph's text before `sentence`.
        """
        return chain(
            self.typography.detect_errors(sentence), self.punctuation.detect_errors(sentence, preceding_text)
        )

    def respell_noun(self, sentence: str, token_index: int, key: str, dialect: str) -> str | None:
        """Return the noun's spelling in `dialect` if `key`, a token of `sentence`, is a noun spelt as its verb."""
        spelling = self.language.noun_spellings.get(dialect, {}).get(key)
        return (
            spelling.noun if spelling and is_noun(self.components, sentence, token_index, spelling) else None
        )

    def respell_word(self, word: str, dialect: str) -> str | None:
        """Return the spelling of `word` in `dialect`, in the same case, or None if it needs no change."""
        return self.lexicon.respell(word, dialect)

    def get_rank(self, key: str) -> int | None:
        """Return the frequency rank of `key`, from 0, or None if it is not in the word list."""
        return self.lexicon.get_id(key) if self.lexicon.is_listed(key) else None

    def is_word_prefix(self, key: str) -> bool:
        """Return whether a word of the word list starts with `key`."""
        return bool((self.lexicon.keys.get_prefix_mask(key) & self.lexicon.get_flag_mask(LISTED)).any())

    def accepts_word(self, key: str) -> bool:
        """Return whether `key` is listed, is derived from listed words, or is a rare word of this language."""
        lexicon = self.lexicon
        return lexicon.is_listed(key) or lexicon.is_derived(key) or lexicon.get_rarity(key) == Rarity.RARE

    def get_homograph_language(self, key: str) -> str | None:
        """Return the code of a language in which `key`, a common typo in this one, is a correct word."""
        return self.language.get_homograph_language(key)

    def get_log_frequency(self, key: str) -> float:
        return self.lexicon.get_log_frequency(key)

    def get_frequent_keys(self, max_count: int) -> list[str]:
        """Return up to `max_count` keys, most frequent first."""
        keys = self.lexicon.keys
        return [keys[rank] for rank in range(min(len(keys), max_count))]

    def is_typo_or_derived(self, key: str) -> bool:
        """Return whether `key` is a known typo, or is derived from listed words by the language's rules."""
        return bool(self.candidates.typos[key]) or self.lexicon.is_derived(key)

    def find_similar_ranks(self, key: str, max_distance: int) -> list[int]:
        """Return the frequency rank of each word within `max_distance` edits of `key`."""
        return [rank for rank, _ in self.candidates.edit_index.find_within_distance(key, max_distance)]

    def get_definition(self, word: str) -> str | None:
        """Return a one-line definition of `word` if it is commonly confused with another, else None."""
        return self.language.definitions.get(fold_word(word))

    def get_known_typo_fix(self, word: str) -> str | None:
        """Return the correction for `word` without context, if it is a curated typo with exactly one correction."""
        key, lexicon = fold_word(word), self.lexicon
        if len(key) < _MIN_CONTEXT_FREE_TYPO_LENGTH or key in lexicon.keys:
            return None
        for meant in (lexicon.keys[fix] for fix in self.candidates.unambiguous_typos[key]):
            # Identifiers cannot contain apostrophes, and are often abbreviated on purpose: "parms", "WRONLY".
            is_abbreviation = LCSseq.similarity(key, meant) == len(key) <= _MAX_ABBREVIATION_LENGTH
            if not (
                "'" in meant
                or meant.startswith(key)
                or key.startswith(meant)
                or is_abbreviation
                or lexicon.is_possible_word(key)
            ):
                return match_case(meant, word)
        return None
