"""Hyperparameters that depend on the scale of a model's scores. Training writes them to `weights.json`."""

from collections.abc import Sequence
from dataclasses import dataclass

STORED_KEYS = {
    "edit_cost": "cost_of_an_edit",
    "phonetic_cost": "cost_by_sound",
    "misheard_phrase_logp": "misheard",
    "rare_word_logp": "rare_words",
    "max_fit": "most_fit",
    "min_estimate": "least_estimate",
    "min_estimate_in_last_pass": "least_estimate_when_last",
    "max_doubling_logp": "often_doubled",
    "min_log_odds": "least_log_odds",
    "min_viterbi_log_odds": "least_for_viterbi",
    "min_viterbi_log_odds_near_error": "least_for_viterbi_beside_an_error",
    "min_proposal_logit": "least_proposed",
    "min_site_log_odds": "least_kept",
    "comment_penalty": "terse",
    "corpus_prior_size": "corpus_words",
    "max_nonword_count": "most_uses",
    "user_word_logp": "own_word",
    "common_word_logp": "common_word",
    "well_known_name_logp": "well_known_name",
    "min_pronoun_pmi": "least_pull_of_a_pronoun",
    "min_logp_after_comma": "least_after_a_comma",
    "misspelling_log_odds": "likely_misspelt",
    "min_rescoring_log_odds": "least_reread",
    "max_rescoring_log_odds": "most_reread",
    "baseline_typo_rate": "usual_typos",
}
"""The key in `weights.json` of each field of `Tuning` whose key is not its name."""


@dataclass(frozen=True, eq=False)
class Tuning:
    """Logarithms are natural. An edit's log odds are relative to the typed text."""

    # Candidate generation for non-words.
    edit_cost: float
    """The estimated log probability cost of one letter edit, used to rank candidates before alignment."""
    phonetic_cost: float
    """The estimated cost of a candidate that only has the same phonetic key as the non-word."""
    frequency_weight: float
    """The weight of a candidate's log count relative to its channel score, when selecting the top candidates."""

    misheard_phrase_logp: float
    """The channel log probability of a listed misheard phrase."""

    rare_word_logp: Sequence[float]
    """Indexed by `Rarity`: the log probability that an unknown word is one particular word of that rarity."""

    # Pruning.
    fit_weight: float
    max_fit: float
    """An edit's estimated log odds are reduced by `fit_weight` times the typed word's context fit, clipped to this."""
    min_estimate: float
    """Edits with lower estimated log odds are pruned before the n-gram lookup."""
    min_estimate_in_last_pass: float
    """Replaces `min_estimate` when no network pass follows, as with `--fast`."""
    max_doubling_logp: float
    """A word with a higher log probability of following itself, such as "had", is never reported as doubled."""
    min_log_odds: float
    """Edits with lower log odds from the channel and the n-gram are pruned before any later pass."""
    min_viterbi_log_odds: float
    min_viterbi_log_odds_near_error: float
    """An edit is decoded jointly with its neighbours only if its own log odds exceed the applicable minimum."""
    min_proposal_logit: float
    """A network's insertion or deletion is scored only if its logit exceeds this."""
    min_site_log_odds: float
    """Edits with lower final log odds are omitted from the error sites."""

    # Classification.
    comment_penalty: float
    """Subtracted from the log odds of an error in a comment or a string literal."""
    corpus_prior_size: float
    """The pseudo-count, in words, of the corpus frequencies relative to the document's own counts."""
    max_nonword_count: int
    """The cap on a non-word's count as evidence that it is correct, since a writer may misspell it every time."""
    user_word_logp: float
    """The log probability that an unknown word is one particular word of the user's list."""
    common_word_logp: float
    """A word with a higher log frequency can be reported as an error even if it is in the user's list."""
    well_known_name_logp: float
    """A name with a higher log frequency is always reported when written in lower case."""

    # Capitalisation and spacing errors.
    min_pronoun_pmi: float
    """An "i" is the pronoun if its pointwise mutual information with its neighbours is at least this."""
    min_logp_after_comma: float
    """A space is missing after a comma if the next word has at least this log probability after a comma."""

    # Optional features, each disabled by its default.
    misspelling_log_odds: float = 0.0
    """A network pass treats a non-word as misspelt if one of its edits already has higher log odds."""
    min_rescoring_log_odds: float = 0.0
    max_rescoring_log_odds: float = 0.0
    """The second network rescores a sentence if the best edit at some token has log odds between these bounds."""
    baseline_typo_rate: float = 0.0
    """The expected number of known typos per token in an ordinary draft."""
    typo_weight: float = 0.0
    """The log odds of other errors increase by this times log(observed typos / expected typos)."""
