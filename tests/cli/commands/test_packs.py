"""The real language packs, found through their entry points. No other test sees them."""

import json
import zlib
from typing import NamedTuple

import pytest

from meant import Meant
from meant_langmodel import load_model
from meant_langmodel.packs import AVAILABLE_PACKS, get_installed_models

ENGLISH = "We did not recieve the letter that you sent to the office last week."


class Sample(NamedTuple):
    right: str
    word: str
    typo: str

    @property
    def typed(self):
        return self.right.replace(self.word, self.typo)


SAMPLES = {
    "de": Sample("Wir haben den Brief nicht erhalten, den Sie uns geschickt haben.", "erhalten", "erhalen"),
    "fr": Sample(
        "Nous n'avons pas reçu la lettre que vous avez envoyée la semaine dernière.", "semaine", "semiane"
    ),
    "es": Sample("No hemos recibido la carta que nos enviaron la semana pasada.", "recibido", "recivido"),
}
parametrize_languages = pytest.mark.parametrize(("code", "sample"), SAMPLES.items(), ids=list(SAMPLES))


@pytest.fixture(autouse=True)
def packs(pack_paths, monkeypatch):
    for path in pack_paths:
        monkeypatch.syspath_prepend(path)
    get_installed_models.cache_clear()
    yield
    get_installed_models.cache_clear()


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("Das bedeutet, das sie die Datei nicht öffnen können.", "das", "dass"),
        ("Wir koennen das Programm jetzt starten.", "koennen", "können"),
        ("Das Programm kann die datei nicht öffnen.", "datei", "Datei"),
        ("Die Funktion hat keinen Rückgabewret und kann nicht scheitern.", "Rückgabewret", "Rückgabewert"),
        ("Cette fonction sert a calculer la somme des valeurs.", "a", "à"),
        ("Vous pouvez utilisé cette fonction dans votre programme.", "utilisé", "utiliser"),
        ("Il faut lire l’ensmeble des fichiers avant de commencer.", "ensmeble", "ensemble"),
        ("Nous avons deja vu cette fonction dans le premier chapitre.", "deja", "déjà"),
        ("Ce module est au coeur de notre programme.", "coeur", "cœur"),
        ("Les données sont dans plusieurs fichier du projet.", "fichier", "fichiers"),
        ("El problema se resuelve por si mismo en unos minutos.", "si", "sí"),
        ("Esta funcion devuelve el número de elementos de la lista.", "funcion", "función"),
        ("El archivo esta disponible en la página del proyecto.", "esta", "está"),
    ],
)
def test_an_error_is_fixed_with_no_setting(check, text, wrong, right):
    [finding] = check("--format", "json", "-", stdin=text.encode()).findings
    assert (finding["word"], finding["suggestions"][0]) == (wrong, right)
    assert finding["code"] in ("misspelling", "wrong-word")


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("Das ist in den meisten Fälle kein Problem.", "Fälle", "Fällen"),
        ("Tienes que crear una archivo nuevo en la carpeta del proyecto.", "una", "un"),
    ],
)
def test_an_uncertain_agreement_error_is_reported_at_a_lower_confidence(check, text, wrong, right):
    [finding] = check("--confidence", "0.08", "--format", "json", "-", stdin=text.encode()).findings
    assert (finding["word"], finding["suggestions"][0]) == (wrong, right)


@pytest.mark.parametrize(
    "text",
    [
        "Die Gartenzwergverwaltung speichert z. B. jede Wasserstandsmeldung in einer Datei.",
        "Die Entwicklungs- und Testumgebung nutzt ein Framework, bzw. einen eigenen Parser.",
        "Der Pull Request wird nach dem Review in den Branch übernommen.",
        "Qu’est-ce qu’il a fallu faire jusqu'à aujourd'hui, lorsqu'on était là-bas ?",
        "Il faut connaître le coût de cet événement avant le week-end.",
        "Il faut connaitre le cout de cet évènement avant le weekend.",
        "Peut-être a-t-il oublié le commit qui corrige ce bug dans le framework.",
        "¿Puedes explicármelo otra vez? ¡Dáselo cuando lo hayas terminado!",
        "El framework llama al callback después de cada commit en el repositorio.",
    ],
)
def test_correct_text_has_no_findings_even_under_strict(check, text):
    result = check("--strict", "--format", "json", "-", stdin=text.encode())
    assert (result.words, result.status) == ([], 0)


INTRODUCTIONS = {
    "de": "Dieser Abschnitt beschreibt, wie unser Verein arbeitet und welche Aufgaben in diesem Jahr anstehen.",
    "fr": "Cette page explique comment notre association travaille et quelles sont les tâches prévues.",
    "es": "Esta página explica cómo trabaja nuestra asociación y cuáles son las tareas previstas.",
}
SWISS = "Die Strasse wird jede Woche gereinigt, und wir schliessen das Büro um fünf Uhr."


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("de", "Liebe Kolleg:innen, wir danken den Kund*innen und jede:r Ärzt/-in für ihre Geduld."),
        ("de", "Im Jänner kaufen wir heuer Erdäpfel und Paradeiser."),
        ("de", "Ein Beispiel steht im Guide for Debian Maintainers."),
        ("fr", "Chaque étudiant·e peut inviter un·e ami·e, et vous êtes tou·te·s bienvenu·e·s."),
        ("fr", "La fonction renvoie void quand la liste est vide."),
        ("es", "Si vos querés, podés venir mañana; tenés que avisar antes, y ya sabés dónde vivo."),
        ("es", "Gracias a todxs los niños/as que vinieron."),
    ],
)
def test_regional_inclusive_and_english_words_are_not_reported(code, text):
    assert Meant().check(f"{INTRODUCTIONS[code]}\n\n{text}", "markdown") == []


def test_a_misspelled_stem_of_an_inclusive_form_is_reported():
    text = f"{INTRODUCTIONS['fr']}\n\nChaque étudaint·e peut inviter un·e ami·e."
    assert [finding.word for finding in Meant().check(text, "markdown")] == ["étudaint"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.html": f'<html lang="de-CH"><p>{SWISS}</p></html>'},
        {"a.typ": f'#set text(lang: "de", region: "CH")\n\n{SWISS}'},
        {"a.tex": f"\\usepackage[nswissgerman]{{babel}}\n\\begin{{document}}\n{SWISS}\n\\end{{document}}"},
        {"locales/de_CH/app.json": json.dumps({"a": SWISS})},
        {"a.md": SWISS, "meant.toml": 'dialect = "de-CH"'},
    ],
)
def test_swiss_spelling_is_correct_where_it_is_declared(tree, check, files):
    tree({**files, "b.txt": ENGLISH})
    assert check("--format", "json").words == ["recieve"]


def test_swiss_spelling_applies_only_to_its_own_paragraph():
    text = f'<p lang="de-CH">{SWISS} Wir schliesen es dann.</p><p lang="de">{SWISS}</p>'
    fixes = [(finding.word, finding.suggestions[0].text) for finding in Meant().check(text, "html")]
    assert fixes[0] == ("schliesen", "schliessen")
    assert ("schliessen", "schließen") in fixes[1:]


def test_the_swiss_dialect_setting_reports_an_eszett():
    [finding] = Meant(dialect="de-CH").check(SWISS.replace("Strasse", "Straße"))
    assert (finding.code, finding.suggestions[0].text) == ("dialect", "Strasse")


def test_interface_strings_are_not_judged_as_sentences(tree, check):
    french = [
        "Identifiant ou mot de passe incorrect",
        "Confirmer votre abonnement",
        "Nom de la connexion :",
        "R&épondre à tous",
        "Copié",
        "{num} abonné(s) supprimé(s)",
        "lun. | mar. | mer.",
        "Votre compte a été suprimé par un administrateur.",
        "Suprimer le fichier",
    ]
    tree(
        {
            "i18n/fr.json": json.dumps(dict(enumerate(french)), ensure_ascii=False),
            "i18n/de.json": '{"a": "Seite {n}"}',
        }
    )
    assert check("--format", "json").words == ["suprimé", "Suprimer"]


def test_a_translated_message_of_commands_is_not_corrected_to_english(tree, check):
    tree({"i18n/de.json": json.dumps({"a": INTRODUCTIONS["de"], "b": "oder: git rev-parse --sq-quote"})})
    assert check("--format", "json").words == []


def test_a_short_paragraph_is_not_checked_in_the_language_before_it():
    text = f"{INTRODUCTIONS['de']}\n\nIl a mangé une pome ce matin.\n\nIt is definately ready."
    assert [finding.word for finding in Meant().check(text, "markdown")] == ["pome", "definately"]


@pytest.mark.parametrize("codes", [("de", "fr"), ("fr", "es"), ("es", "de")])
def test_each_sentence_is_checked_in_its_own_language(tree, check, codes):
    tree({"a.md": " ".join([ENGLISH, *(SAMPLES[code].typed for code in codes)])})
    result = check("--format", "json")
    assert result.words == ["recieve", *(SAMPLES[code].typo for code in codes)]
    assert "Skipped" not in result.err


@parametrize_languages
def test_a_default_warning_is_more_probably_an_error_than_not(code, sample):
    heads = load_model(language=code).weights.heads
    assert all(
        heads[name][kind].thresholds["normal"] >= 0.5 for name in heads for kind in ("word", "nonword")
    )


def test_each_paragraph_is_checked_in_its_own_language(tree, check):
    tree({"a.md": "\r\n\r\n".join([ENGLISH, *(sample.typed for sample in SAMPLES.values())])})
    assert check("--format", "json").words == ["recieve", *(sample.typo for sample in SAMPLES.values())]


@parametrize_languages
def test_word_lists_and_dismissals_apply_through_the_cache(tree, check, code, sample):
    tree({"a.md": sample.typed})
    assert check("--format", "json").words == check("--format", "json").words == [sample.typo]
    tree({".meant-words.txt": sample.typo})
    assert check("--format", "json").words == []
    tree({".meant-words.txt": "", ".meant-ignore": json.dumps({"path": "a.md", "word": sample.typo})})
    assert check("--format", "json").words == []


@parametrize_languages
def test_nothing_is_autofixed(tree, check, code, sample):
    root = tree({"a.md": f"{ENGLISH}\n\n", "b.md": sample.typed})
    check("--fix")
    assert "receive" in (root / "a.md").read_text(encoding="utf-8")
    assert (root / "b.md").read_text(encoding="utf-8") == sample.typed


@parametrize_languages
def test_explain_and_the_library(meant, code, sample):
    assert sample.word in meant("explain", sample.typed).out
    assert sample.word in meant("explain", "--language", code, sample.typo).out
    assert f"language    {code}" in meant("model", "info", "--language", code).out
    assert Meant(language=code).correct(sample.typed) == sample.right


@pytest.mark.parametrize("code", AVAILABLE_PACKS)
def test_a_pack_is_small_and_credits_its_sources(code):
    directory = get_installed_models()[code]
    assert sum(len(zlib.compress(file.read_bytes())) for file in directory.iterdir()) < 14.9e6
    assert all(
        part in (directory / "NOTICE.txt").read_text(encoding="utf-8") for part in ("WORDS", "ERRORS", "TEXT")
    )
