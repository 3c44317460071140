"""The rules of German, French and Spanish, and the optimisers that fit their models."""

import numpy as np
import pytest

from meant_langmodel.languages import get_language
from meant_langmodel.languages.language import WordClasses
from meant_langmodel.training.optimise import minimise, poisson_regression

NOUNS = {"arbeit", "zeit", "konto", "tür", "griff"}
WORDS = WordClasses({*NOUNS, "laufen", "usar", "usa", "usando"}.__contains__, NOUNS.__contains__, bool)


@pytest.mark.parametrize(
    ("code", "text", "keys"),
    [
        ("fr", "Qu’il l'a vu jusqu'à aujourd'hui", "qu' il l' a vu jusqu' à aujourd'hui"),
        ("es", "¿Qué? ¡Sí!", "¿ qué ? ¡ sí !"),
        ("en", "¿Qué?", "* qué ?"),
    ],
)
def test_tokens(code, text, keys):
    assert get_language(code).tokenizer.get_keys(text) == keys.split()


@pytest.mark.parametrize(
    ("code", "derived", "not_derived"),
    [
        ("de", "arbeitszeit arbeitszeitkonto türgriff laufzeit", "arbeitzzeit zeitt türr"),
        ("es", "usarlo usárselo usándolo úsalo", "usárlo usandolo usalo"),
    ],
)
def test_word_formation(code, derived, not_derived):
    assert [
        key for key in f"{derived} {not_derived}".split() if get_language(code).is_derived(key, WORDS)
    ] == derived.split()


@pytest.mark.parametrize(
    ("traditional", "reformed"),
    [
        *[("connaître", {"connaitre"}), ("paraît", {"parait"}), ("coût", {"cout"}), ("aiguë", {"aigüe"})],
        *[
            ("week-end", {"weekend"}),
            ("céderai", {"cèderai"}),
            ("dû", set()),
            ("sûr", set()),
            ("finît", set()),
        ],
    ],
)
def test_the_spellings_of_1990(traditional, reformed):
    assert set(get_language("fr").get_spelling_variants(traditional)) == reformed


@pytest.mark.parametrize(
    ("code", "key", "dialects", "expected"),
    [
        ("de", "strasse", ("de-CH",), True),
        ("de", "strassenkonto", ("de-CH",), False),
        ("de", "strasse", ("de-DE", "de-AT", "de-CH"), False),
        ("de", "marillen", ("de-DE", "de-AT", "de-CH"), True),
        ("de", "marillen", ("de-DE",), False),
        ("es", "usás", ("es-ES", "es-419"), True),
        ("es", "usás", ("es-ES",), False),
        ("es", "usalo", ("es-AR",), True),
        ("es", "usalo", ("es-ES", "es-419"), False),
    ],
)
def test_regional_forms(code, key, dialects, expected):
    words = WORDS._replace(is_listed={"straße", "usar"}.__contains__)
    assert get_language(code).is_regional_form(key, dialects, words) == expected


def test_minimise_finds_the_rosenbrock_minimum():
    def rosenbrock(point):
        x, y = point
        gradient = np.array([2 * (x - 1) - 400 * x * (y - x * x), 200 * (y - x * x)])
        return (1 - x) ** 2 + 100 * (y - x * x) ** 2, gradient

    assert minimise(rosenbrock, np.array([-1.2, 1.0]), tolerance=1e-8) == pytest.approx([1, 1])


def test_poisson_regression_recovers_the_rates():
    features = np.random.default_rng(0).normal(size=(200, 2))
    exposures = np.full(200, 1e6)
    weights, intercept = poisson_regression(
        features, exposures * np.exp(features @ [2, -1] - 9), exposures, l2_penalty=0
    )
    assert [*weights, intercept] == pytest.approx([2, -1, -9])
