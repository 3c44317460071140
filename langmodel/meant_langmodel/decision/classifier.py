"""The final step: combines a sentence's error sites with document-level features, and returns detections."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from meant_langmodel.channel.edits import PUNCTUATION_ERRORS, ErrorType
from meant_langmodel.decision.corrections import CorrectionFormatter, Posterior
from meant_langmodel.decision.detection import Code, Correction, Detection, Register, Sensitivity
from meant_langmodel.decision.document import DocumentStatistics
from meant_langmodel.decision.error_site import Candidate, ErrorSite
from meant_langmodel.decision.interface import compute_interface_features
from meant_langmodel.decision.kinds import KIND_BY_ERROR_TYPE
from meant_langmodel.decision.weights import Head
from meant_langmodel.lexicon.lexicon import NAME, NOUN, Lexicon
from meant_langmodel.lexicon.user_words import UserWords
from meant_langmodel.text.casing import Case, get_case
from meant_langmodel.text.tokens import fold_word

_CODES: dict[str, Code] = {
    "nonword": "misspelling",
    "missing": "missing-word",
    "extra": "extra-word",
    **{KIND_BY_ERROR_TYPE[error_type]: "punctuation" for error_type in PUNCTUATION_ERRORS},
}
_MIN_MISCASED_NAME_LENGTH = 4
"""A shorter name in lower case may be an abbreviation, such as "io"."""
_OPENING_QUOTE = re.compile(r"(?<!\w)['‘]\w")
_MAX_CONFLICT_DISTANCE = 2
"""Two real-word sites at most this many tokens apart are competing explanations of one error."""


@dataclass(frozen=True)
class Classifier:
    """Classifies the error sites of one document, under one set of options."""

    document: DocumentStatistics
    heads: Mapping[str, Mapping[str, Head]]
    words: UserWords
    formatter: CorrectionFormatter
    sensitivity: Sensitivity
    log_odds_offset: float
    """Added to the log odds of every error except non-words, from the document's typo rate."""
    confidence: Mapping[str, float] = field(default_factory=dict)
    """The minimum probability to report, by code. It replaces the threshold that `sensitivity` selects."""

    @property
    def document_parameters(self) -> object:
        """The document-wide inputs, other than key counts. If this changes, every detection may change."""
        return self.formatter.dialects, self.log_odds_offset

    def is_user_word(self, word: str) -> bool:
        """Return whether the user's word list accepts `word`."""
        return self.words.accepts(fold_word(word))

    @property
    def _lexicon(self) -> Lexicon:
        return self.document.candidates.lexicon

    def _get_head(self, site: ErrorSite) -> Head:
        return self.heads[site.last_pass][site.kind]

    def detect_errors(
        self, sentence: str, sites: Sequence[ErrorSite], register: Register = "prose"
    ) -> list[Detection]:
        """Return the detections in `sentence`, in order and without overlaps."""
        detections = [
            (site, detection)
            for site in sites
            if (detection := self._classify_site(site, sentence, register))
            and not self._is_intentional(site, sentence)
        ]
        # A probable run-on explains a missing or an extra word next to it, even if it is not reported itself.
        run_on_indexes = [site.token_index for site in sites if self._is_probable_run_on(site)]
        detections = [
            (site, detection)
            for site, detection in detections
            if site.kind not in ("missing", "extra")
            or all(abs(site.token_index - index) > _MAX_CONFLICT_DISTANCE for index in run_on_indexes)
        ]
        selected: list[tuple[ErrorSite, Detection]] = []
        for pair in sorted(detections, key=_get_precedence):
            if not any(_are_conflicting(pair, other) for other in selected):
                selected.append(pair)
        return sorted((detection for _, detection in selected), key=lambda detection: detection.start)

    def compute_posterior(self, site: ErrorSite, register: Register = "prose") -> Posterior:
        """Return P(meant | typed) for each candidate, in descending order. The remainder is P(no error)."""
        head, case, nonword = self._get_head(site), get_case(site.typed), site.kind == "nonword"
        log_odds = {}
        user_candidates = self._find_user_candidates(site)
        for candidate in (*site.candidates, *user_candidates):
            typed, meant = self.document.compute_features(
                site.key, case, candidate.length, candidate.words, nonword=nonword
            )
            log_odds[candidate] = (
                candidate.log_odds
                + head.offset
                + head.typed_in_document * typed
                + head.meant_in_document * meant * (candidate not in user_candidates)
                + self.log_odds_offset * (not nonword)
            )
            if register == "interface" and head.interface:
                features = compute_interface_features(site, candidate)
                log_odds[candidate] += sum(weight * features[name] for name, weight in head.interface.items())
        no_error_log_odds = [self.document.tuning.comment_penalty if register == "comment" else 0.0]
        if register != "prose" and site.kind == "missing":  # These words are omitted on purpose.
            omissible_words = self._lexicon.language.omitted_in_fragments
            no_error_log_odds += [
                log_odds.pop(candidate) for candidate in site.candidates if candidate.words in omissible_words
            ]
        max_log_odds = max([*no_error_log_odds, *log_odds.values()])
        total = sum(math.exp(value - max_log_odds) for value in (*no_error_log_odds, *log_odds.values()))
        ranked = sorted(log_odds, key=log_odds.__getitem__, reverse=True)
        return [(candidate, math.exp(log_odds[candidate] - max_log_odds) / total) for candidate in ranked]

    def _is_probable_run_on(self, site: ErrorSite) -> bool:
        return (
            site.kind == "run-on"
            and self.compute_posterior(site)[0][1] >= self._get_head(site).thresholds["high"]
        )

    def _find_user_candidates(self, site: ErrorSite) -> list[Candidate]:
        """Return candidates from the user's words and the document's names, scored by the plain noisy channel."""
        key, lexicon, document = site.key, self._lexicon, self.document
        if (
            site.kind != "nonword"
            or key in lexicon.keys
            or lexicon.is_derived(key)
            or self.words.is_inflection(key)
        ):
            return []
        similar_words = [
            *self.words.find_similar(key),
            *(document.find_similar_names(key) if site.is_possible_name else ()),
        ]
        rates = {
            word: document.candidates.channel.log_probability(key, word)
            for word in similar_words
            if not lexicon.is_listed(word)
        }
        prior = document.tuning.user_word_logp - site.spelling_logp
        return [
            Candidate(word, 1, site.end, ErrorType.LETTERS, rate + prior, rate)
            for word, rate in rates.items()
        ]

    def _classify_site(self, site: ErrorSite, sentence: str, register: Register) -> Detection | None:
        lexicon, nonword = self._lexicon, site.kind == "nonword"
        # Word lists also contain common words, such as a program's identifiers, which can still be errors.
        is_common = (
            not nonword and lexicon.get_log_frequency(site.key) >= self.document.tuning.common_word_logp
        )
        if site.key and not is_common and self.words.accepts(site.key):
            return (
                self._detect_case_error(site, sentence, register, self.words.get_listed_casing(site.typed))
                if nonword
                else None
            )
        code = _CODES.get(site.kind, "wrong-word")
        if register != "prose" and (
            site.kind == "run-on" or (code == "punctuation" and register != "clipped")
        ):
            return None
        posterior = self.compute_posterior(site, register)
        probability = min(sum(posterior_probability for _, posterior_probability in posterior), 1.0)
        if probability >= self.confidence.get(code, self._get_head(site).thresholds[self.sensitivity]):
            end = max(posterior[0][0].end, site.end)
            corrections = self.formatter.build_corrections(site, posterior, end)
            if nonword and _has_late_apostrophe(site, sentence, posterior[0][0].words):
                return Detection(site.start, end + 1, code, probability, corrections, False)
            if site.kind == "moved space" and not all(
                map(lexicon.is_listed, lexicon.language.tokenizer.get_keys(sentence[site.start : end]))
            ):
                code = "misspelling"
            return Detection(
                site.start, end, code, probability, corrections, nonword and self._is_certain(site)
            )
        if not nonword:
            return None
        name = self.formatter.format_keys(site.key, site) if lexicon.has_flag(site.key, NAME) else None
        is_well_known = lexicon.get_log_frequency(site.key) >= self.document.tuning.well_known_name_logp
        requires_capital = (
            name and is_well_known and name.istitle() and len(name) >= _MIN_MISCASED_NAME_LENGTH
        )
        if requires_capital and (detection := self._detect_case_error(site, sentence, register, name)):
            return detection
        if not self._should_hint(site, probability):
            return None
        corrections = self.formatter.build_corrections(site, posterior, site.end)
        if name:
            corrections = (Correction(name, 1 - probability, "a name in lower case"), *corrections)
        return Detection(
            site.start, site.end, "unknown-word", 1.0 if name else probability, corrections, False
        )

    def _detect_case_error(
        self, site: ErrorSite, sentence: str, register: Register, expected: str | None
    ) -> Detection | None:
        """Return a detection that the word should be `expected`, if it is a standalone word in prose."""
        before, after = sentence[: site.start][-1:], sentence[site.end :][:1]
        if not expected or register == "comment" or before.strip(" \t\r\n(") or after.strip(" \t\r\n.,;!?)"):
            return None
        lexicon = self._lexicon
        is_spelling = lexicon.language.capitalises_nouns and lexicon.has_flag(site.key, NOUN)
        code: Code = "misspelling" if is_spelling else "letter-case"
        return Detection(site.start, site.end, code, 1.0, (Correction(expected, 1.0, "capitals"),), False)

    def _is_intentional(self, site: ErrorSite, sentence: str) -> bool:
        """Whether `site` is inside a listed phrase, or is intentional: "doin'", "larvæ", "an 8"."""
        lexicon, context = self._lexicon, (sentence[: site.start], sentence[site.end :])
        if site.kind == "word" and lexicon.language.agrees_with_numeral(
            site.key, site.candidates[0].words, context[1]
        ):
            return True
        if lexicon.language.is_valid_variant(site.key, *context, self.formatter.dialects, lexicon.classes):
            return True
        if (plain := lexicon.language.expand_ligatures(site.key)) != site.key and lexicon.is_listed(plain):
            return True
        if sentence.startswith(("'", "’"), site.end) and lexicon.language.is_shortened(
            site.key, lexicon.classes
        ):
            return True
        return self.words.is_in_phrase(sentence, site.token_index, 1 if site.key else 0)

    def _should_hint(self, site: ErrorSite, probability: float) -> bool:
        """Whether to report a hint. Names, acronyms and recurring terms get one only if they are close to a word."""
        document, case = self.document, get_case(site.typed)
        if self._lexicon.is_possible_word(site.key):
            return False
        is_infrequent = (
            case is Case.LOWER and document.counts.get(site.key, 1) < document.tuning.max_nonword_count
        )
        is_close_to_word = probability >= self._get_head(site).thresholds["hint"]
        return is_infrequent or is_close_to_word or document.is_plain_typo(site.key, case)

    def _is_certain(self, site: ErrorSite) -> bool:
        """Whether the top candidate is a curated correction with near-certain probability.

        Probability alone is not enough, because the lexicon lacks some valid words.
        """
        lexicon, fixes = self._lexicon, self.document.candidates.unambiguous_typos[site.key]
        if (
            not fixes
            or site.looks_intentional
            or lexicon.is_possible_word(site.key)
            or lexicon.is_listed(site.key)
        ):
            return False
        # A curated typo is not a technical term, so the comment penalty does not apply.
        best, probability = self.compute_posterior(site)[0]
        return (
            fixes == [lexicon.get_id(best.words)]
            and probability >= self._get_head(site).thresholds["certain"]
        )


def _has_late_apostrophe(site: ErrorSite, sentence: str, meant: str) -> bool:
    """Whether the apostrophe of `meant` was typed after the word, as in "isnt'", and closes no quotation."""
    is_contraction = meant != site.key == meant.replace("'", "")
    is_quoted = _OPENING_QUOTE.search(sentence, 0, site.end)
    return is_contraction and sentence.startswith(("'", "’"), site.end) and not is_quoted


def _get_precedence(pair: tuple[ErrorSite, Detection]) -> tuple[bool, bool, float]:
    """Return a sort key for conflicting detections. A moved space explains both of its words, so it comes first."""
    site, detection = pair
    return detection.code == "unknown-word", site.kind != "moved space", -detection.probability


def _are_conflicting(one: tuple[ErrorSite, Detection], other: tuple[ErrorSite, Detection]) -> bool:
    """Whether two detections are mutually exclusive."""
    (first, detection), (second, other_detection) = one, other
    overlap = detection.start < other_detection.end and other_detection.start < detection.end
    return overlap or (
        "nonword" not in (first.kind, second.kind)
        and abs(first.token_index - second.token_index) <= _MAX_CONFLICT_DISTANCE
    )
