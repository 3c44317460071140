import json
import tomllib
from importlib.resources import files

import jsonschema
import pytest

from meant.checker import CODES
from meant.project.config.settings import CHOICES, DEFAULT_SEVERITY, KEYS, Settings, as_table, parse_settings
from meant.project.walk import get_skip_reason
from meant.project.workspace import Workspace

SCHEMA = json.loads((files("meant.project") / "meant.schema.json").read_text())


def test_defaults_apply_to_an_untitled_buffer(tree):
    project = Workspace(None).get_project(None)
    assert (project.settings, project.root, project.problems) == (Settings(), None, ())


def test_precedence_is_flags_then_nearest_file_then_editor(tree):
    root = tree(
        {
            "pyproject.toml": '[tool.meant]\ndialect = "en-US"\nsensitivity = "low"\nwords = ["outer"]\n'
            'severity = { dialect = "error", misspelling = "error" }',
            "docs/meant.toml": 'dialect = "en-GB"\nfast = false\nwords = ["inner"]\n'
            'severity.dialect = "hint"',
        }
    )
    editor = {"dialect": "en-AU", "sensitivity": "high", "completion": True, "words": ["editor"]}
    project = Workspace(root, editor, {"fast": True}).get_project(root / "docs/guide/a.md")
    severity = {**DEFAULT_SEVERITY, "dialect": "hint", "misspelling": "error"}
    assert project.settings == Settings("en-GB", "low", fast=True, completion=True, severity=severity)
    assert project.options.words == {"outer", "inner", "editor"}


def test_meant_toml_overrides_pyproject_in_the_same_directory(tree):
    root = tree({"pyproject.toml": '[tool.meant]\ndialect = "en-US"', "meant.toml": 'dialect = "en-CA"'})
    assert Workspace(root).get_project(root / "a.md").options.dialect == "en-CA"


def test_paths_are_relative_to_the_settings_file(tree):
    root = tree(
        {"docs/meant.toml": 'model = "../models/law"\nexclude = ["/old", "*.{tex,org}", "!keep.tex"]'}
    )
    tree({"models/law/header": ""})
    project = Workspace(root).get_project(root / "docs/a.md")
    assert project.settings.model == root / "models/law"
    names = ["old/a.md", "new/old/a.md", "new/a.tex", "a.org", "keep.tex", "a.md", "meant.toml"]
    excluded = [name for name in names if project.is_excluded(root / "docs" / name)]
    assert excluded == ["old/a.md", "new/a.tex", "a.org", "meant.toml"]


@pytest.mark.parametrize(
    ("setting", "forbidden"),
    [
        ('forbidden = ["simply"]', {("simply", None)}),
        ('forbidden = { utilize = "use", simply = "" }', {("utilize", "use"), ("simply", None)}),
    ],
)
def test_forbidden_words(tree, setting, forbidden):
    root = tree({"meant.toml": setting})
    assert Workspace(root).get_project(root / "a.md").options.forbidden == forbidden
    jsonschema.validate(tomllib.loads(setting), SCHEMA)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ('dialect = "en_GB"', 'dialect: expected one of "en-US", "en-GB", "en-CA", "en-AU"'),
        ('dialect = ["en-GB"]', "dialect: expected one of"),
        ("sensitivity = 3", "sensitivity: expected one of"),
        ('dialet = "en-GB"', 'dialet: unknown key; did you mean "dialect"?'),
        ("completion = 1", "completion: expected true or false"),
        ("model = true", "model: expected a directory path"),
        ('words = "frob"', "words: expected a list of strings"),
        ('exclude = ["a", 2]', "exclude[1]: expected a string"),
        ('severity = "off"', "severity: expected a table"),
        ('severity.wrong_word = "off"', 'severity.wrong_word: unknown key; did you mean "wrong-word"?'),
        ("severity.dialect = false", "severity.dialect: expected one of"),
        ('language = "German"', "language: expected a language's code"),
        ("ignore = 'a+'", "ignore: expected a list of strings"),
        ("strings = 0", "strings: expected true or false"),
        ('formats = { "*.x" = 1 }', 'formats."*.x": expected one of "plain"'),
        ("[[overrides]]\nnames = false", "overrides[0]: expected a table with a list of patterns"),
        (
            '[[overrides]]\nfiles = ["*"]\nname = false',
            'overrides[0].name: unknown key; did you mean "names"?',
        ),
        ("forbidden.simply = true", "forbidden.simply: expected the word to use instead"),
    ],
)
def test_invalid_setting_is_reported_and_the_others_apply(tree, setting, message):
    root = tree({"meant.toml": f"fast = true\n{setting}"})
    project = Workspace(root).get_project(root / "a.md")
    (problem,) = project.problems
    assert problem.startswith(f"{root / 'meant.toml'}: {message}")
    assert project.settings == Settings(fast=True)
    assert not jsonschema.Draft7Validator(SCHEMA).is_valid(tomllib.loads(setting))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("meant.toml", "\ndialect = en-GB", "line 2"),
        ("meant.toml", b"\0\1", "Not a text file"),
        ("meant.toml", 'model = "gone"', "model: there is no model in"),
        ("meant.toml/inside", "", "Not a regular file"),
        ("pyproject.toml", "[tool.meant]\nfast = 1", "tool.meant.fast: expected true or false"),
        ("pyproject.toml", "tool.meant = 1", "tool.meant: expected a table"),
        (".meant-ignore", '# note\n{"path": "a.md"}', ".meant-ignore:2: expected a line like"),
        ("cspell.json", '{"words": [', "line 2"),
        ("cspell.yaml", "words: [", "line 1"),
    ],
)
def test_unparsable_file_is_reported(tree, name, content, message):
    root = tree({name: content, ".meant-words.txt": "frob"})
    project = Workspace(root).get_project(root / "a.md")
    (problem,) = project.problems
    assert problem.startswith(str(root / name.split("/")[0]))
    assert message in problem
    assert project.errors == (problem,)
    assert project.options.words == {"frob"}


def test_settings_for_a_pattern_of_files(tree):
    root = tree(
        {
            "meant.toml": """
                language = "en"
                words = ["all"]
                [[overrides]]
                files = ["de/", "*.de.{md,txt}", "!de/en"]
                language = "de-CH"
                words = ["german"]
                [[overrides]]
                files = ["*.txt"]
                language = "auto"
                comments = false
            """,
            "de/fr/meant.toml": 'language = "fr"',
        }
    )
    workspace = Workspace(root)
    languages = {"a.md": "en", "de/x/a.md": "de", "a.de.md": "de", "de/en/a.md": "en", "de/fr/a.md": "fr"}
    assert {name: workspace.get_project(root / name).options.language for name in languages} == languages
    both = workspace.get_project(root / "a.de.txt").options
    assert (both.language, both.words, both.comments) == (None, {"all", "german"}, False)
    assert workspace.get_project(root / "a.de.md") is workspace.get_project(root / "de/b.md")
    assert (
        Workspace(root, overrides={"language": "es"}).get_project(root / "a.de.md").options.language == "es"
    )


def test_formats_setting_overrides_filename_and_language_id(tree):
    root = tree(
        {
            "meant.toml": '[formats]\n"*.{txt,page}" = "md"\n"/notes/" = "rst"',
            "sub/meant.toml": '[formats]\n"*.page" = "html"',
        }
    )
    formats = {"a.txt": "markdown", "notes/a.txt": "rst", "sub/a.page": "html", "a.org": "python"}
    actual = {
        name: Workspace(root).get_project(root / name).detect_format(root / name, "python")
        for name in formats
    }
    assert actual == formats
    assert get_skip_reason(Workspace(root), root / "a.page") is None


def test_backtracking_pattern_is_rejected(tree):
    root = tree({"meant.toml": r"ignore = ['(a+)+$', '(?<=a)b']"})
    project = Workspace(root).get_project(root / "a.md")
    assert project.options.ignore == ("(a+)+$",)
    (error,) = project.errors
    assert "ignore[1]: expected a regular expression in RE2's syntax" in error


def test_settings_with_a_bom_and_crlf(tree):
    root = tree({"meant.toml": '\ufeffdialect = "en-GB"\r\nfast = true\r\n'})
    assert Workspace(root).get_project(root / "a.md").settings == Settings("en-GB", fast=True)


def test_unset_editor_values_are_ignored(tree):
    editor = {
        "enable": True,
        "path": "",
        "dialect": None,
        "model": "",
        "words": {},
        "severity": {"dialect": None},
    }
    project = Workspace(None, {**editor, "fast": "yes"}).get_project(None)
    assert project.problems == ("The editor's settings: meant.fast: expected true or false",)
    assert project.settings == Settings()


def test_schema_matches_the_code():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    properties = SCHEMA["properties"]
    assert set(properties) == set(KEYS)
    assert {key: tuple(item["enum"]) for key, item in properties.items() if "enum" in item} == CHOICES
    assert {
        code: item["default"] for code, item in properties["severity"]["properties"].items()
    } == DEFAULT_SEVERITY
    defaults = {key: item["default"] for key, item in properties.items() if "default" in item}
    assert Settings(**defaults) == Settings()
    values = [True, 1, "text", [], ["a"], [1], {}, {"a": "html"}, {"a": 1}, *CHOICES["dialect"], "low"]
    values += [{"dialect": level} for level in properties["severity"]["properties"]["dialect"]["enum"]]
    values += [[{"files": ["a"], key: value}] for key in ("fast", "exclude") for value in (True, ["a"])]
    values += ["de", "auto", [{"fast": True}], [{"files": "a"}]]
    values += [0, 0.5, 1.5, *({key: value} for key in ("default", *CODES) for value in (0, 0.5, True))]
    validator = jsonschema.Draft7Validator(SCHEMA)
    for table in ({key: value} for key in (*KEYS, "other") for value in values):
        # The schema leaves a format's name open, since editors' ids will do too.
        if "dialect" not in as_table(table.get("formats")):
            assert validator.is_valid(table) == (not parse_settings(table, None, "").errors), table
