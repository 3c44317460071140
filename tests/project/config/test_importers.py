import sys

import pytest

from meant.project.walk import walk_files
from meant.project.workspace import Workspace

CSPELL = """{
  // A comment, and a trailing comma.
  "words": ["frob", "!bad"], "ignoreWords": ["qzx"], /* "words": ["no"] */
  "flagWords": ["simply", "utilize->use", "hte: the, he"],
  "ignoreRegExpList": ["/(a+)+$/"],
}"""
VALE = "# terms\nfrob\n[Qq]zx\n(?i)wib.*\nO'Neil\n"


@pytest.mark.parametrize(
    ("files", "words", "forbidden"),
    [
        ({"cspell.json": CSPELL}, "frob qzx", {"bad": None, "simply": None, "utilize": "use", "hte": "the"}),
        ({".cspell.json": '\ufeff{"words": ["frob", 3], "flagWords": 1}'}, "frob", {}),
        ({".config/cspell.jsonc": '{"words": ["frob"]}'}, "frob", {}),
        ({"cspell.config.yaml": "words:\n  - frob\n  - no\nflagWords: [bad]"}, "frob no", {"bad": None}),
        ({"package.json": '{"cspell": {"words": ["frob"]}}'}, "frob", {}),
        ({"package.json": "{broken", "pyproject.toml": "[broken", ".vscode/settings.json": "{"}, "", {}),
        ({".vscode/settings.json": '{"cSpell.words": ["frob"], // ours\n"words": ["no"]}'}, "frob", {}),
        (
            {
                ".vscode/cspell.json": """{"dictionaries": ["a", "b", "c", "d"], "dictionaryDefinitions": [
                    {"name": "a", "path": "../dict/a.txt"}, {"name": "b", "words": ["inl"]},
                    {"name": "c", "path": "${workspaceFolder}/dict/b.txt"},
                    {"name": "d", "path": "new.txt", "addWords": true}, {"name": "off", "path": "gone.txt"}]}""",
                "dict/a.txt": "# comment\nfrob # why\n!bad\n~qzx\n+wib*\n",
                "dict/b.txt": "zorb",
            },
            "frob qzx wib zorb inl",
            {"bad": None},
        ),
        (
            {".harper-dictionary.txt": "frob\n", "../home/.config/harper-ls/dictionary.txt": "qzx"},
            "frob qzx",
            {},
        ),
        (
            {".vscode/ltex.dictionary.en-US.txt": "frob\n-gone", ".vscode/ltex.dictionary.de.txt": "x"},
            "frob",
            {},
        ),
        ({"codebook.toml": 'words = ["frob"]\nflag_words = ["bad"]'}, "frob", {"bad": None}),
        ({".codebook.toml": 'words = ["frob"]'}, "frob", {}),
        *(
            (
                {name: '[default.extend-words]\nfrob = "frob"\nteh = "the"\nbad = ""'},
                "frob",
                {"teh": "the", "bad": None},
            )
            for name in ("typos.toml", "_typos.toml", ".typos.toml")
        ),
        ({"pyproject.toml": '[tool.typos.default.extend-words]\nfrob = "frob"'}, "frob", {}),
        (
            {".vale.ini": "StylesPath = ci/v\r\n", "ci/v/config/vocabularies/A/accept.txt": VALE},
            "frob qzx O'Neil",
            {},
        ),
        (
            {"styles/config/vocabularies/A/accept.txt": "frob", "config/vocabularies/B/accept.txt": "qzx"},
            "frob qzx",
            {},
        ),
        ({"spell/en.utf-8.add": "/encoding=utf-8\nfrob\n#old\nbad/!\nQzx/="}, "frob Qzx", {"bad": None}),
        ({"en.add": "frob", "../home/.config/nvim/spell/en.utf-8.add": "qzx"}, "frob qzx", {}),
        ({"../home/.vim/spell/en.utf-8.add": "frob", "spell/de.utf-8.add": "qzx\ngift/!"}, "frob", {}),
        (
            {
                ".vscode/settings.json": """{"ltex.dictionary": {"en-GB": ["frob", ":l.txt"], "fr": ["mot"]},
                    "cSpell.customDictionaries": {"ours": {"path": "${workspaceRoot}/c.txt"}, "html": false}}""",
                ".vscode/l.txt": "qzx",
                "c.txt": "wib",
            },
            "frob qzx wib",
            {},
        ),
        (
            {".wordlist.txt": "frob", "docs/spelling_wordlist.txt": "qzx", "x/spelling_wordlist.txt": "a"},
            "frob qzx",
            {},
        ),
        (
            {
                "docs/conf.py": "import gone\nraise SystemExit\nspelling_word_list_filename = ['a', 'b.txt']",
                "docs/a": "frob",
                "docs/b.txt": "qzx",
            },
            "frob qzx",
            {},
        ),
        (
            {".github/.codespellrc": "[codespell]\ndictionary = -,d.txt", "d.txt": "bad->good, fine,"},
            "",
            {"bad": "good"},
        ),
    ],
)
def test_words(tree, files, words, forbidden):
    root = tree(files)
    project = Workspace(root).get_project(root / "docs/a.md")
    assert project.problems == ()
    assert (project.options.words, dict(project.options.forbidden)) == (set(words.split()), forbidden)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cspell.json", '{"ignorePaths": ["vendor/**", {"glob": "*.{tex,org}"}]}'),
        (".vscode/settings.json", '{"cSpell.ignorePaths": ["/vendor", "**/*.tex"]}'),
        ("codebook.toml", 'ignore_paths = ["vendor/**/*", "**/*.tex"]'),
        ("setup.cfg", "[codespell]\r\nskip = ./vendor,\r\n  *.tex"),
        ("conf.py", "spelling_exclude_patterns = ['vendor/*', '*.tex']"),
        ("_typos.toml", '[files]\nextend-exclude = ["vendor/", "*.tex"]'),
    ],
)
def test_ignored_paths(tree, name, content):
    root = tree({name: content})
    project = Workspace(root).get_project(root / "a.md")
    paths = ["vendor/lib/a.md", "docs/a.tex", "docs/a.md", "vendors.md"]
    assert [project.is_excluded(root / path) for path in paths] == [True, True, False, False]


@pytest.mark.parametrize(
    ("name", "content", "keys"),
    [
        (
            "cspell.json",
            """{"version": "0.2", "language": "en-GB", "caseSensitive": false, "allowCompoundWords": true,
                "import": ["https://example.com/a.json", "./a.mjs", "@cspell/dict-x"],
                "ignoreRegExpList": ["Urls", "/(?<=a)b/", "string"], "dictionaries": ["python", "!go", "t"],
                "dictionaryDefinitions": [{"name": "t", "path": "t.trie.gz"}],
                "overrides": [{"filename": "*.tex", "minWordLength": 2}]}""",
            "import import import ignoreRegExpList ignoreRegExpList allowCompoundWords minWordLength"
            " dictionaryDefinitions dictionaries",
        ),
        ("cspell.config.js", 'module.exports = {words: ["frob"]}', "any"),
        (
            "pyproject.toml",
            "[tool.codespell]\ncount = true\nregex = 'x'\ncheck-filenames = false\n"
            "[tool.typos]\nfiles.ignore-vcs = false\nfiles.ignore-hidden = false\ndefault.check-filename = true",
            "default.check-filename files.ignore-vcs regex",
        ),
        (".codespellrc", "[codespell]\nignore-words = //host/share/words.txt", "ignore-words"),
        (
            ".spellcheck.yml",
            "matrix:\n- sources: ['*.md|!a.md']\n  pipeline:\n  - f: {ignores: [.x]}",
            "sources pipeline",
        ),
        ("conf.py", "spelling_word_list_filename = find()", "spelling_word_list_filename"),
        (
            ".vale.ini",
            "MinAlertLevel = error\nSkippedScopes = h1\n[*]\nTokenIgnores = a(?!b)",
            "SkippedScopes TokenIgnores",
        ),
        ("styles/config/vocabularies/A/reject.txt", "bad\nwor(se|st)", "wor(se|st)"),
        ("codebook.toml", "min_word_length = 5", "min_word_length"),
    ],
)
def test_one_warning_lists_all_unsupported_keys(tree, name, content, keys):
    root = tree({name: content})
    project = Workspace(root).get_project(root / "a.md")
    (warning,) = project.problems
    start = f"{root / name}: Meant cannot honour "
    assert warning.startswith(start)
    named = [item.split()[0] for item in warning.removeprefix(start).split(", ")]
    assert (named, project.errors, project.options.words) == (keys.split(), (), set())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cspell.json", '{"import": "./gone.txt"}'),
        (
            "cspell.json",
            '{"dictionaries": ["a"], "dictionaryDefinitions": [{"name": "a", "path": "gone.txt"}]}',
        ),
        (".codespellrc", "[codespell]\nignore-words = gone.txt"),
        (".pyspelling.yml", "matrix: [{dictionary: {wordlists: [gone.txt]}}]"),
        ("conf.py", "spelling_word_list_filename = 'gone.txt'"),
    ],
)
def test_a_missing_list_is_an_error(tree, name, content):
    root = tree({name: content})
    (error,) = Workspace(root).get_project(root / "a.md").errors
    assert error.startswith(str(root / name))
    assert error.endswith(f"there is no file {root / 'gone.txt'}")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cspell.json", '{"languageSettings": [{"languageId": "python,cobol", "enabled": false}]}'),
        ("cspell.json", '{"languageSettings": [{"languageId": "!markdown", "enabled": false}]}'),
        ("cspell.json", '{"overrides": [{"filename": ["**", "!*.md"], "enabled": false}]}'),
        ("typos.toml", "type.py.check-file = false"),
    ],
)
def test_disabling_some_files_does_not_exclude_their_directory(tree, name, content):
    root = tree({name: content, "src/a.py": "", "src/a.md": ""})
    assert list(walk_files(Workspace(root), root)) == [root / "src/a.md"]


def test_word_list_applies_only_to_its_language(tree):
    root = tree({"spell/de.utf-8.add": "Frobung", ".vscode/ltex.dictionary.fr.txt": "frobé", "en.add": "qzx"})
    options = Workspace(root).get_project(root / "a.md").options
    assert (options.words, options.words_by_language) == ({"qzx"}, {("de", "Frobung"), ("fr", "frobé")})


def test_neovim_lists_are_found_at_their_default_paths(tree, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name)
    directories = (
        (".local/nvim", ".local/nvim-data")
        if sys.platform == "win32"
        else (".config/nvim", ".local/share/nvim")
    )
    tree(
        {
            f"../home/{directories[0]}/spell/en.utf-8.add": "frob",
            f"../home/{directories[1]}/site/spell/en.utf-8.add": "qzx",
        }
    )
    assert Workspace(None).get_project(None).options.words == {"frob", "qzx"}
