"""`meant model train` with error examples, on a synthetic Italian corpus."""

import json
import random

import pytest

from meant_langmodel.model import Model

SUBJECTS = ["Il programma", "Il sistema", "Questo comando", "Il nostro servizio", "Ogni utente"]
VERBS = ["legge", "scrive", "cancella", "controlla", "modifica", "conserva"]
OBJECTS = ["la cartella", "il documento", "le impostazioni", "i messaggi", "la tabella", "il registro"]
ENDS = ["ogni giorno.", "senza errori.", "quando serve.", "prima della chiusura."]


def generate_sentences(number, seed):
    rng = random.Random(seed)
    return [" ".join(map(rng.choice, (SUBJECTS, VERBS, OBJECTS, ENDS))) for _ in range(number)]


def generate_errors(number):
    """Alternate between a transposition in the verb and a wrong article."""
    rng = random.Random(1)
    for index, line in enumerate(generate_sentences(number, 1)):
        if index % 2 and " la " in line:
            expected, typed, start = "la", "le", line.index(" la ") + 1
        else:
            expected = next(word for word in line.split() if word in VERBS)
            swap_index, start = rng.randrange(len(expected) - 1), line.index(expected)
            typed = (
                expected[:swap_index]
                + expected[swap_index + 1]
                + expected[swap_index]
                + expected[swap_index + 2 :]
            )
        text = line[:start] + typed + line[start + len(expected) :]
        fix = {"repo": index % 20, "text": text, "start": start, "end": start + len(typed), "right": expected}
        yield json.dumps(fix)


def build_files(paragraphs=1000, errors=400):
    return {
        "it.txt": "\n".join(generate_sentences(paragraphs, 0)),
        "e.jsonl": "\r\n".join(generate_errors(errors)),
    }


def test_a_fourth_language_gets_its_own_weights(meant, tree, model):
    root = tree(build_files())
    assert (
        meant("model", "train", "it.txt", "--language", "it", "--errors", "e.jsonl", "-o", "it").status == 0
    )
    trained = Model.load(root / "it")
    assert trained.language.code == "it"
    assert trained.weights.heads["ngram"]["nonword"] != model.weights.heads["ngram"]["nonword"]

    text = "Il sistema contorlla la tabella ogni giorno.\n\nOgni utente legge le cartella senza errori.\n\n"
    result = meant(
        "check", "--model", "it", "--format", "json", "-", stdin=(text + generate_sentences(1, 2)[0]).encode()
    )
    assert [(item["word"], item["suggestions"][0]) for item in result.findings] == [
        ("contorlla", "controlla"),
        ("le", "la"),
    ]


def test_language_rules_apply_without_an_errors_file(meant, tree):
    tree({"fr.txt": "Il ouvre l'archive.\nElle ferme l'archive.\n"})
    meant("model", "train", "fr.txt", "--language", "fr", "-o", "fr")
    assert meant("model", "predict", "ouvre l'", "--model", "fr").out.startswith("archive\t")


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (build_files(errors=20), [], "takes 100 usable errors"),
        (build_files(paragraphs=20), [], "takes a corpus of 200 paragraphs"),
        ({**build_files(), "e.jsonl": "\n{"}, [], "e.jsonl:2: expected an object"),
        (
            {**build_files(), "e.jsonl": '{"text": "a", "start": 0, "end": 2, "right": "b"}'},
            [],
            "e.jsonl:1: expected",
        ),
        ({**build_files(), "e.jsonl": ""}, [], "contains no errors"),
        (build_files(), ["--smoothing", "none"], "needs smoothing"),
        (build_files(), ["--language", "Italian"], "takes a language's code"),
        (build_files(), ["--language", "it", "--extend"], "no other --language"),
    ],
)
def test_invalid_input_reports_its_cause(meant, tree, arguments, options, message):
    root = tree(arguments)
    result = meant("model", "train", "it.txt", "--errors", "e.jsonl", *options, "-o", "it")
    assert (result.status, message in result.err, (root / "it").exists()) == (2, True, False)
