"""The sentence-level result for one possible error. It is plain data, which can be cached and compared."""

from typing import NamedTuple


class Candidate(NamedTuple):
    """One possible correction at an error site."""

    words: str
    """The intended keys, joined by spaces."""
    length: int
    """The number of typed tokens replaced."""
    end: int
    """The sentence offset of the end of the replaced tokens or, for an insertion, of the previous token."""
    error_type: int
    log_odds: float
    """The log odds relative to the typed text, from all sentence-level features."""
    channel: float
    """log P(typed | meant)"""
    scores: tuple[float, ...] = ()
    """The score from each pass that scored it, in order."""


class ErrorSite(NamedTuple):
    """A non-word, or a position with at least one edit that survived pruning."""

    start: int
    end: int
    typed: str
    """The text from `start` to `end`. For a missing or an extra token, it includes one or two neighbouring words."""
    token_index: int
    """The index in the sentence of the suspect token, or of the token after the gap."""
    key: str
    """The key of the suspect token. It is empty for a gap."""
    kind: str
    """The kind of the suspected error: one of `kinds.ERROR_KINDS`."""
    last_pass: str
    """The name of the last pass that scored it. Together with `kind`, it selects the weights and thresholds."""
    spelling_logp: float
    """The letter model's log probability of a non-word."""
    uses_curly_apostrophe: bool
    """Whether corrections use a curly apostrophe."""
    looks_intentional: bool
    """Whether it is formatted like a name or a quoted example, which excludes it from autofix."""
    candidates: tuple[Candidate, ...]
    """In descending order of log odds."""

    @property
    def is_possible_name(self) -> bool:
        return self.kind == "nonword" and self.typed.istitle()

    @property
    def dependency_keys(self) -> tuple[str, ...]:
        """The only keys whose document counts can affect the detection. See `document.get_invalidated_keys`."""
        if self.candidates and not (self.candidates[0].length and self.candidates[0].words):
            return ()
        names = [get_initial_key(self.key)] * self.is_possible_name
        return (self.key, *names, *(candidate.words for candidate in self.candidates))


def get_initial_key(key: str) -> str:
    """Return a wildcard key for all names that start with the first letter of `key`."""
    return key[0] + "*"
