"""Explains a finding: the words that the writer may have meant, each with its probability."""

from typing import TYPE_CHECKING, NamedTuple

from meant.checker.finding import Finding
from meant.checker.messages import describe_word_change

if TYPE_CHECKING:
    from meant_langmodel import Model

EXPLANATION_HEADING = "The chance that you meant each:"


class Hypothesis(NamedTuple):
    words: str | None
    """None represents all the hypotheses that are too improbable to list."""
    percent: int
    note: str
    """A short description of the error that this hypothesis implies."""
    meaning: str | None = None
    """A one-line definition, if the word is commonly confused with another."""

    @property
    def formatted_percent(self) -> str:
        return {0: "under 1%", 100: "over 99%"}.get(self.percent, f"{self.percent}%")


def _round_percentages(probabilities: list[float]) -> list[int]:
    """Return integers proportional to `probabilities` that sum to 100, by the largest remainder method."""
    exact = [100 * probability / sum(probabilities) for probability in probabilities]
    rounded = [int(percent) for percent in exact]
    for index in sorted(range(len(exact)), key=lambda index: rounded[index] - exact[index])[
        : 100 - sum(rounded)
    ]:
        rounded[index] += 1
    return rounded


def list_hypotheses(finding: Finding, model: "Model | None" = None) -> list[Hypothesis]:
    """Return the suggestions and the words as typed, likeliest first. Their percentages add up to 100.

    Of the suggestions under 1%, only the best is listed.
    A finding about style has no hypotheses. The definitions come from `model`, which
    must be the one for the finding's language.
    """
    if finding.code in ("dialect", "forbidden-word", "inconsistency"):
        return []
    rows: list[tuple[str | None, float, str]] = [
        (
            suggestion.label,
            suggestion.probability,
            describe_word_change(finding.typed, suggestion.label) or suggestion.slip,
        )
        for suggestion in finding.suggestions
    ]
    remainder = max(0.0, 1 - sum(probability for _, probability, _ in rows))
    as_typed = min(1 - finding.probability, remainder)
    rows.append((finding.typed, as_typed, "as typed"))
    rows.sort(key=lambda row: -row[1])
    if remainder - as_typed >= 0.005:
        rows.append((None, remainder - as_typed, ""))
    percents = _round_percentages([probability for _, probability, _ in rows])
    # A misspelled word needs no definition.
    definition_model = model if finding.code == "wrong-word" else None
    return [
        Hypothesis(
            words,
            percent,
            note,
            definition_model.get_definition(words) if definition_model and words else None,
        )
        for (words, _, note), percent in zip(rows, percents, strict=True)
        if percent or words in (finding.typed, *(best.label for best in finding.suggestions[:1]))
    ]
