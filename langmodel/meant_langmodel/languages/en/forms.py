"""The regular and irregular inflections of English words, and their names."""

from collections.abc import Iterator
from functools import cache

from meant_langmodel.languages.en.lists import read_entries
from meant_langmodel.languages.en.morphology import attach_suffix, find_stems
from meant_langmodel.languages.language import WordClasses

_PLAIN, _THIRD_PERSON, _ING = "plain form", 'form after "he", "she" or "it"', "-ing form"
_PAST, _PARTICIPLE = "past tense", "past participle"
_PRONOUN_FORMS = {
    **dict.fromkeys(("your", "their", "our", "her", "its"), "possessive before a noun"),
    **dict.fromkeys(("yours", "theirs", "ours", "hers"), "possessive with no noun after it"),
}
_PRONOUNS_WITH_S = {pronoun for pronoun in _PRONOUN_FORMS if pronoun.endswith("s")}
"""Their final "s" marks no plural."""


def _build_verb_paradigm(plain: str, past: str, participle: str) -> dict[str, str]:
    third = {"have": {"has"}}.get(plain) or (
        {plain + "es"} if plain.endswith("o") else attach_suffix(plain, "s")
    )
    return {
        **dict.fromkeys(attach_suffix(plain, "ing"), _ING),
        **dict.fromkeys(third, _THIRD_PERSON),
        participle: _PARTICIPLE,
        past: f"{_PAST} or participle" if past == participle else _PAST,
        plain: f"{_PLAIN} or participle" if plain == participle else _PLAIN,
    }


def load_irregular_verbs() -> list[list[str]]:
    """Return the plain form, the past tense and the past participle of each irregular verb."""
    return [forms for forms in map(str.split, read_entries("irregular.txt")) if len(forms) == 3]


def _generate_paradigms() -> Iterator[dict[str, str]]:
    yield {
        "be": _PLAIN,
        "being": _ING,
        "been": _PARTICIPLE,
        "am": 'form after "I"',
        "is": "singular",
        "are": "plural",
        "was": f"{_PAST}, singular",
        "were": f"{_PAST}, plural",
    }
    yield {"don't": _PLAIN, "doesn't": _THIRD_PERSON, "didn't": _PAST}
    yield from (_build_verb_paradigm(*forms) for forms in load_irregular_verbs())
    pairs = (forms for forms in map(str.split, read_entries("irregular.txt")) if len(forms) == 2)
    yield from ({singular: "singular", plural: "plural"} for singular, plural in pairs)


@cache
def load_irregular_paradigms() -> list[dict[str, str]]:
    """Return, for each irregular word, a mapping from each form to its name."""
    return list(_generate_paradigms())


def describe_inflection(typed: str, meant: str, words: WordClasses) -> str | None:
    """Return the name of the form `meant`, given that `typed` is a form of the same word. None if it is ambiguous."""
    for forms in load_irregular_paradigms():
        if typed in forms and meant in forms:
            return forms[meant]
    if meant.endswith("'s") != typed.endswith("'s"):
        return "possessive" if meant.endswith("'s") else "no possessive"
    if {typed, meant} & _PRONOUNS_WITH_S:
        return _PRONOUN_FORMS.get(meant, "pronoun")

    def describe_by_class(stem: str, noun: str, verb: str) -> str:
        if not any(map(words.is_listed, attach_suffix(stem, "ing"))):
            return noun
        return f"{noun}, or {verb}" if words.is_noun(stem) else verb

    if meant in attach_suffix(typed, "s"):
        return describe_by_class(typed, "plural", _THIRD_PERSON)
    if typed in attach_suffix(meant, "s"):
        return describe_by_class(meant, "singular", _PLAIN)
    if any(typed in attach_suffix(meant, suffix) for suffix in ("ed", "ing")):
        return _PLAIN
    suffix_names = (("ed", f"{_PAST} or participle"), ("ing", _ING), ("s", _THIRD_PERSON))
    return next(
        (name for suffix, name in suffix_names if any(map(words.is_listed, find_stems(meant, suffix)))), None
    )
