"""Choosing among installed packs, with a small German model as the pack."""

import re

import pytest

from meant.checker import Checker, MissingLanguageError, Options
from meant.formats.markdown import commonmark
from meant_langmodel import packs
from meant_langmodel.model import Model
from meant_langmodel.packs import ENGLISH_MODEL_PATH as ENGLISH_FOLDER
from meant_langmodel.training.user_model import TrainingOptions, train_model

CORPUS = [
    "Die Adresse des Rechners steht in einer Datei, die nur der Verwalter des Systems ändern darf.",
    "Wir haben den Brief nicht erhalten, den Sie in der letzten Woche an das Büro geschickt haben.",
    "Der Verwalter kann die Datei mit einem Befehl öffnen und sie dann wieder schließen.",
    "Das Programm liest die Einstellungen, wenn es gestartet wird.",
]
GERMAN = CORPUS[0].replace("Verwalter", "Verwaltre")
ENGLISH = "We did not recieve the letter that you sent to the office last week."


@pytest.fixture(scope="module")
def pack_directory(tmp_path_factory):
    pack_directory = tmp_path_factory.mktemp("pack") / "data"
    train_model(CORPUS * 20, pack_directory, TrainingOptions())
    return pack_directory


@pytest.fixture
def install_packs(monkeypatch):
    def install_packs(**directories):
        monkeypatch.setattr(packs, "get_installed_models", lambda: {**directories, "en": ENGLISH_FOLDER})

    return install_packs


def run_checker(text, model, **options):
    checker = Checker(commonmark.parse)
    checker.update(text, model, Options(fast=True, **options))
    while checker.score_pending():
        pass
    return checker


def list_fixes(text, model, **options):
    return [
        (finding.word, finding.suggestions[0].text)
        for finding in run_checker(text, model, **options).get_findings()
    ]


def test_each_paragraph_is_routed_to_the_model_of_its_language(model, pack_directory, install_packs):
    install_packs(de=pack_directory)
    text = f"{ENGLISH}\n\n# Einstelungen\n\n{GERMAN}\n"
    expected = [("recieve", "receive"), ("Einstelungen", "Einstellungen"), ("Verwaltre", "Verwalter")]
    assert list_fixes(text, model) == list_fixes(text, model, dialect="en-GB") == expected
    checker = run_checker(text, model)
    assert checker.get_skipped_spans() == []
    assert checker.get_model_at(5) is model
    assert checker.get_model_at(len(text) - 5).path == pack_directory


def test_a_pack_is_loaded_lazily(model, tmp_path, install_packs):
    install_packs(de=tmp_path / "absent")
    assert list_fixes(ENGLISH, model) == [("recieve", "receive")]


def test_an_option_or_a_directive_sets_the_language(model, pack_directory, install_packs):
    install_packs(de=pack_directory)
    assert list_fixes("Einstelungen", model, language="de") == [("Einstelungen", "Einstellungen")]
    text = f"{ENGLISH}\n\n<!-- meant: language de -->\n\nEinstelungen"
    assert list_fixes(text, model) == [("recieve", "receive"), ("Einstelungen", "Einstellungen")]


def test_a_language_that_is_not_installed(model, install_packs):
    install_packs()
    with pytest.raises(MissingLanguageError, match=r"German .* --with \./langmodel/languages/de"):
        run_checker(GERMAN, model, language="de")
    assert [case.language for case in run_checker(GERMAN, model).get_skipped_spans()] == ["de"]


@pytest.mark.parametrize("language", [None, "de"])
def test_a_users_own_model_checks_its_text(pack_directory, install_packs, language):
    install_packs()
    text = f"---\nlang: de\n---\n\n# Einstelungen\n\n{GERMAN}"
    expected = [("Einstelungen", "Einstellungen"), ("Verwaltre", "Verwalter")]
    assert list_fixes(text, Model.load(pack_directory), language=language) == expected


def test_english_is_routed_to_the_english_model_with_a_german_user_model(pack_directory, install_packs):
    install_packs()
    assert list_fixes(f"{GERMAN}\n\n{ENGLISH}", Model.load(pack_directory)) == [
        ("Verwaltre", "Verwalter"),
        ("recieve", "receive"),
    ]


def test_one_install_command_names_the_missing_and_the_installed_packs(pack_directory, install_packs):
    install_packs(es=pack_directory)
    options = " ".join(f"--with ./langmodel/languages/{code}" for code in ("de", "es", "fr"))
    assert (
        packs.format_install_hint("fr", "de")
        == f"Install them from a clone of Meant: uv tool install . {options}"
    )
    assert packs.format_install_hint("it") == "Train a model for it with `meant model train`."


def test_sentence_routing_after_edits_equals_a_fresh_check(model, pack_directory, install_packs):
    install_packs(de=pack_directory)
    checker = Checker(commonmark.parse)
    mixed = f"{ENGLISH} {ENGLISH} {GERMAN}"
    for text in (ENGLISH, mixed, f"{mixed}\n\n{mixed}", f"{GERMAN} {GERMAN} {ENGLISH}", f"\n{mixed}", GERMAN):
        checker.update(text, model, Options(fast=True))
        while checker.score_pending():
            pass
        assert checker.get_findings() == run_checker(text, model).get_findings()
        assert [finding.word for finding in checker.get_findings()] == re.findall("recieve|Verwaltre", text)
        assert checker.get_skipped_spans() == []
        if GERMAN in text:
            assert checker.get_model_at(text.index("Verwaltre")).path == pack_directory
