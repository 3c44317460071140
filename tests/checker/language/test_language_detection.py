from pathlib import PurePath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meant.checker import Checker, MissingLanguageError, Options
from meant.checker.language.codes import find_language_in_path
from meant.formats.registry import find_format

ENGLISH = "We did not recieve the letter that you sent to the office last week."
FRENCH = "Par exemple, cette commande affiche la liste des fichiers qui se trouvent dans le dossier courant."
GERMAN = "Die Adresse des Rechners steht in einer Datei, die nur der Verwalter des Systems ändern darf."
SPANISH = (
    "Para cambiar el nombre de un archivo, escribe la orden siguiente y después pulsa la tecla de entrada."
)


def is_language_certain(finding):
    return bool(finding.fix_context and finding.fix_context.is_language_certain)


def run_checker(text, model, format="markdown", checker=None, **options):
    checker = checker or Checker(find_format(language=format))
    checker.update(text, model, Options(**{"fast": True, **options}))
    while checker.score_pending():
        pass
    return checker


def list_flagged_words(text, model, format="markdown", **options):
    return [finding.word for finding in run_checker(text, model, format, **options).get_findings()]


@pytest.mark.parametrize(
    "text",
    [
        FRENCH,
        SPANISH,
        "Das ist ein Test.",
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor.",
        "Эта команда показывает список файлов, the recieve, которые лежат в текущей папке.",
        f"# Adresse\n\n{GERMAN}\n\n- Adresse\n- Prozess\n\n## Proxy Adresse",
        f"{FRENCH}\n\n| fonction | exemple |\n|---|---|\n| `ls` | liste |",
        "---\nlang: fr-CA\n---\n\n# Un exemple\n\nfonction",
    ],
)
def test_another_language_gets_no_findings(model, text):
    assert list_flagged_words(text, model) == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ths pge is undr constrction.", {"pge", "undr", "constrction"}),
        ("Hman bings aae fasiinated by stries.", set()),
        ("Plese updte yur pasword.", {"Plese", "updte", "pasword"}),
        ("# Instalation\n\nWe recieve it.\n\nWe recieve it.\n\nWe recieve it.", {"Instalation", "recieve"}),
        ("---\nlang: js\n---\n\n# Instalation", {"Instalation"}),
        (
            f"{ENGLISH} {ENGLISH}\n\n> {FRENCH}\n\nInstalation\n\n## Configuraton",
            {"Instalation", "Configuraton"},
        ),
    ],
)
def test_english_with_typos_is_detected_as_english(model, text, words):
    assert words <= set(list_flagged_words(text, model))
    assert all(
        text[finding.start : finding.end] == FRENCH
        for finding in run_checker(text, model).get_skipped_spans()
    )


def test_each_section_has_its_own_language(model):
    text = f"# Exemple\n\n{ENGLISH} {ENGLISH}\n\n# Exemple\n\n{FRENCH}\n\n- fonction\n"
    assert run_checker(text, model).get_findings()[0].start == 2
    assert list_flagged_words(text, model) == ["Exemple", "recieve", "recieve"]


def test_a_sentence_in_another_language_within_a_paragraph(model):
    text = f"{ENGLISH} {FRENCH} {ENGLISH}"
    checker = run_checker(text, model)
    assert [(finding.word, is_language_certain(finding)) for finding in checker.get_findings()] == [
        ("recieve", False)
    ] * 2
    assert [(text[span.start : span.end], span.language) for span in checker.get_skipped_spans()] == [
        (FRENCH, "fr")
    ]


def test_strong_evidence_overrides_a_declared_language(model):
    assert (
        list_flagged_words(f'<html lang="en"><h1>Adresse</h1>{f"<p>{GERMAN}</p>" * 2}', model, "html") == []
    )
    assert list_flagged_words(
        f'<html lang="fr"><h1>Un exemple</h1><p>{FRENCH}<p>{ENGLISH}', model, "html"
    ) == ["recieve"]
    assert list_flagged_words(f'<p>{ENGLISH}<p lang="fr">exemple<p>exemple', model, "html") == [
        "recieve",
        "exemple",
    ]


def test_a_short_line_of_ambiguous_language_is_not_autofixed(model):
    findings = [
        finding
        for text in ("Par exemple :", "We recieve it.")
        for finding in run_checker(text, model).get_findings()
    ]
    certain = {finding.word: is_language_certain(finding) for finding in findings}
    assert (certain["exemple"], certain["recieve"]) == (False, True)


def test_a_declared_language_unknown_to_the_identifier(model):
    checker = run_checker(f'<html lang="ast"><h1>Exemplu</h1><p>{SPANISH}', model, "html")
    assert (checker.get_findings(), [span.language for span in checker.get_skipped_spans()]) == ([], ["ast"])
    assert list_flagged_words('<html lang="{{ lang }}"><h1>Instalation</h1>', model, "html") == [
        "Instalation"
    ]


def test_a_string_has_a_model_but_no_completion(model):
    checker = run_checker(f'x = "{ENGLISH}"', model, "python")
    assert (checker.get_model_at(20), checker.get_completion_context(20)) == (model, None)


def test_comments_and_strings_may_differ(model):
    source = f'# {ENGLISH}\n\n# Instalation\nx = "{GERMAN} {GERMAN}"\ny = "Die Adresse"\n'
    assert list_flagged_words(source, model, "python") == ["recieve", "Instalation"]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("docs/index.de.md", "de"),
        ("README_pt-BR.md", "pt"),
        ("content/fr/guide/start.md", "fr"),
        ("fr/index.en.md", "en"),
        ("locales/zh-Hans.json", "zh"),
        ("res/values-de/strings.xml", "de"),
        ("src/js/index.md", None),
        ("docs/readme.md", None),
        ("locales/en/ml.json", "en"),
        ("locale/de/LC_MESSAGES/it.po", "de"),
        ("locales/ml.json", "ml"),
    ],
)
def test_the_language_in_a_path(path, code):
    assert find_language_in_path(PurePath(path)) == code


def test_a_path_decides_only_where_the_text_does_not(model):
    assert list_flagged_words("# Exemple", model) == ["Exemple"]
    assert list_flagged_words("# Exemple", model, path_language="fr") == []
    assert list_flagged_words(f"# Instalation\n\n{ENGLISH}", model, path_language="es") == [
        "Instalation",
        "recieve",
    ]
    assert list_flagged_words("// Instalation", model, "javascript", path_language="es") == ["Instalation"]


def test_a_forced_language_applies_but_foreign_text_is_not_autofixed(model):
    text = f"{ENGLISH}\n\nPar exemple la liste. {FRENCH}"
    for checker in (
        run_checker(text, model, language="en"),
        run_checker(f"<!-- meant: language en -->\n\n{text}", model),
    ):
        certain = {finding.word: is_language_certain(finding) for finding in checker.get_findings()}
        assert (certain["recieve"], certain["exemple"]) == (True, False)
    assert list_flagged_words(f"<!-- meant: language auto -->\n\n{FRENCH}", model, language="en") == []


def test_a_forced_language_must_be_installed(model):
    checker = Checker(find_format(language="markdown"))
    with pytest.raises(MissingLanguageError, match='"fi"'):
        run_checker("Hei.", model, checker=checker, language="fi")
    assert len(run_checker(ENGLISH, model, checker=checker).get_findings()) == 1


def test_skipped_spans_have_word_counts(model):
    suppressed = "<!-- meant: off -->\n\nOne two three.\n\nFour five.\n\n<!-- meant: on -->"
    text = f"{ENGLISH}\n\n{FRENCH}\n\n{FRENCH}\n\n{GERMAN}\n\n{ENGLISH}\n\n{suppressed}"
    assert [
        (text[start:end], *rest) for start, end, *rest in run_checker(text, model).get_skipped_spans()
    ] == [
        (f"{FRENCH}\n\n{FRENCH}", "in another language", "fr", 32),
        (GERMAN, "in another language", "de", 16),
        ("One two three.\n\nFour five.", "silenced by a directive", "", 5),
    ]


def test_words_for_one_language(model):
    assert list_flagged_words(ENGLISH, model, words_by_language=frozenset({("de", "recieve")})) == ["recieve"]
    assert list_flagged_words(ENGLISH, model, words_by_language=frozenset({("en", "recieve")})) == []


PARAGRAPHS = st.sampled_from(
    [
        *[ENGLISH, ENGLISH, FRENCH, GERMAN, f"> {FRENCH}", f"{ENGLISH} {FRENCH} {ENGLISH}"],
        *["# Exemple", "exemple", "exemple\n\n" * 9, "- Adresse", "Par exemple", "---\nlang: fr\n---", "```"],
        *["<!-- meant: language en -->", "<!-- meant: language auto -->", "<!-- meant: off -->"],
    ]
)
OPTIONS = st.sampled_from([{}, {}, {}, {"path_language": "fr"}, {"language": "en"}, {"comments": False}])


@settings(max_examples=60)
@given(
    st.lists(PARAGRAPHS, max_size=20),
    st.lists(st.tuples(st.integers(0, 20), st.integers(0, 3), st.lists(PARAGRAPHS, max_size=2)), max_size=6),
    st.lists(OPTIONS, min_size=6, max_size=6),
)
def test_languages_after_edits_equal_those_of_a_fresh_check(model, paragraphs, edits, options):
    checker = run_checker("\n\n".join(paragraphs), model)
    for (offset, length, replacement), current in zip(edits, options, strict=False):
        checker.get_findings()
        paragraphs[offset : offset + length] = replacement
        text = "\n\n".join(paragraphs)
        run_checker(text, model, checker=checker, **current)
        fresh = run_checker(text, model, **current)
        assert (checker.get_findings(), checker.get_skipped_spans()) == (
            fresh.get_findings(),
            fresh.get_skipped_spans(),
        )
