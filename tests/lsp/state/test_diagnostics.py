import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="session")

ENCODINGS = ["utf-8", "utf-16", "utf-32"]
NOTES = """\
# Notes 🙂

Three is a boy on the roof. We will *recieve* the
cafe\u0301 menu `recieve` today.\r
\r
- The quuxifier is definately ready.

```
wrnog
```

Keep the two lists seperate.
"""


async def test_a_diagnostic_has_its_code_message_and_version(vscode):
    document = vscode.open("Three is a boy on the roof.\nWe recieve mail.\n")
    assert [(d.code, d.message, d.severity, d.source) for d in await document.wait_for_diagnostics()] == [
        ("wrong-word", 'Did you mean "There" instead of "Three"?', types.DiagnosticSeverity.Warning, "meant"),
        (
            "misspelling",
            'Did you mean "receive" instead of "recieve"?',
            types.DiagnosticSeverity.Warning,
            "meant",
        ),
    ]
    assert document.publications[-1].version == 1
    document.type("\n")
    await document.wait_for_diagnostics()
    assert document.publications[-1].version == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("values/strings.xml", '<resources><string name="a">We recieve mail.</string></resources>'),
        ("book.xml", "<book><para>We recieve mail.</para></book>"),
    ],
)
async def test_an_empty_file_is_checked_once_its_content_shows_the_format(vscode, tmp_path, name, text):
    document = vscode.open("", tmp_path / name, "xml")
    assert await document.get_flagged_words() == []
    document.type(text)
    assert await document.get_flagged_words() == ["recieve"]


async def test_closing_clears(vscode):
    document = vscode.open("This unsaved note has an obvous typo.\n")
    assert await document.get_flagged_words() == ["obvous"]
    document.close()
    assert await document.get_flagged_words() == []


async def test_deleting_a_line_clears_its_diagnostic(neovim, tmp_path):
    document = neovim.open("This line is fine.\nThis line is wrnog.\n", tmp_path / "note.md", "markdown")
    assert await document.get_flagged_words() == ["wrnog"]
    document.edit((19, len(document.text), ""))
    assert await document.get_flagged_words() == []


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 28), ("utf-16", 22), ("utf-32", 20)])
async def test_columns_after_an_emoji(editors, encoding, column):
    [diagnostic] = (
        await editors[encoding].open("🧑‍🚀 The rocket will definately launch today.\n").wait_for_diagnostics()
    )
    assert diagnostic.range == types.Range(types.Position(0, column), types.Position(0, column + 10))


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "before",
    [
        "🙂 ",
        "The cafe\u0301 is shut. ",
        "Hello.\r\n\r\n",
        "Hello.\r",
        "Hello.\n\f\n",
        "Hello.\u2028\x85",
        "\ufeff",
    ],
)
async def test_a_fix_applies_to_its_word(editors, encoding, before):
    document = editors[encoding].open(f"{before}We recieve mail.\r\n")
    assert await document.get_flagged_words() == ["recieve"]
    await document.choose_action("recieve", 'Change to "receive"')
    assert document.text == f"{before}We receive mail.\r\n"
    assert await document.get_flagged_words() == []


PIECES = [
    "",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "\f",
    "```\n",
    "`",
    "*",
    "# ",
    "🙂",
    "e\u0301",
    ". ",
    "x",
    " recieve ",
]


@pytest.mark.parametrize("encoding", ENCODINGS)
@settings(max_examples=15)
@given(
    edits=st.lists(st.tuples(st.integers(0, 200), st.integers(0, 12), st.sampled_from(PIECES), st.booleans()))
)
async def test_settled_diagnostics_equal_a_fresh_check(editors, encoding, edits):
    editor = editors[encoding]
    document = editor.open(NOTES, language="markdown")
    for seed, length, new, wait in edits:
        start = seed % (len(document.text) + 1)
        end = min(start + length, len(document.text))
        if not any(document.text[offset - 1 : offset + 1] == "\r\n" for offset in (start, end)):
            document.edit((start, end, new))
        if wait:
            await document.wait_for_diagnostics()
    document.edit((0, 0, ""))
    fresh = editor.open(document.text, language="markdown")
    assert await document.wait_for_diagnostics() == await fresh.wait_for_diagnostics()
    document.close()
    fresh.close()


async def test_the_command_and_the_server_agree(neovim, environment, tmp_path):
    files = {"notes.md": NOTES, "app.py": '# We recieve it.\nprint("The answer is definately wrnog.")\n'}
    shown = []
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode())
        document = neovim.open(text, tmp_path / name, "")
        if name == "notes.md":
            await document.choose_action("seperate", 'Ignore "seperate" in this file')
        shown += (
            (name, document.to_offset(d.range.start), document.to_offset(d.range.end), d.code)
            for d in await document.wait_for_diagnostics()
        )
    command = [sys.executable, "-m", "meant", "check", "--strict", "--format", "json", *files]
    output = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True).stdout
    printed = [(f["path"], f["start"], f["end"], f["code"]) for f in map(json.loads, output.splitlines())]
    assert len(shown) >= 6
    assert sorted(printed) == sorted(shown)


async def test_notebook_cells(vscode, tmp_path):
    notebook = (tmp_path / "a.ipynb").as_uri()
    prose = vscode.make_document(
        notebook.replace("file:", "vscode-notebook-cell:") + "#a", "We recieve `wrnog`.\n"
    )
    code = vscode.make_document(prose.uri + "b", "x = 1  # This is definately one.\n")

    def change(**cells):
        vscode.notebook_document_did_change(
            types.DidChangeNotebookDocumentParams(
                types.VersionedNotebookDocumentIdentifier(2, notebook),
                types.NotebookDocumentChangeEvent(cells=types.NotebookDocumentCellChanges(**cells)),
            )
        )

    def structure(**cells):
        splice = types.NotebookCellArrayChange(0, 0)
        change(structure=types.NotebookDocumentCellChangeStructure(splice, **cells))

    cell = types.NotebookCell(types.NotebookCellKind.Markup, prose.uri)
    vscode.notebook_document_did_open(
        types.DidOpenNotebookDocumentParams(
            types.NotebookDocument(notebook, "jupyter-notebook", 1, [cell]),
            [types.TextDocumentItem(prose.uri, "markdown", 1, prose.text)],
        )
    )
    structure(did_open=[types.TextDocumentItem(code.uri, "python", 1, code.text)])
    assert (await prose.get_flagged_words(), await code.get_flagged_words()) == (["recieve"], ["definately"])

    typed = types.TextDocumentContentChangePartial(prose.find_range(""), "It is seperate. ")
    prose.text = typed.text + prose.text
    document = types.VersionedTextDocumentIdentifier(2, prose.uri)
    change(text_content=[types.NotebookDocumentCellContentChanges(document, [typed])])
    assert await prose.get_flagged_words() == ["seperate", "recieve"]

    await prose.choose_action("recieve", 'Ignore "recieve" in this file')
    assert await prose.get_flagged_words() == ["seperate"]
    assert json.loads((tmp_path / ".meant-ignore").read_text())["path"] == "a.ipynb"

    structure(did_close=[code.id])
    vscode.notebook_document_did_close(
        types.DidCloseNotebookDocumentParams(types.NotebookDocumentIdentifier(notebook), [prose.id])
    )
    assert (await prose.get_flagged_words(), await code.get_flagged_words()) == ([], [])


@pytest.mark.parametrize(
    ("name", "language", "expected_words"),
    [("COMMIT_EDITMSG", "gitcommit", ["recieve"]), ("data.csv", "csv", [])],
)
async def test_the_format_follows_the_language(neovim, tmp_path, name, language, expected_words):
    document = neovim.open("Let the loader recieve paths\n\n# On branch wrnog\n", tmp_path / name, language)
    assert await document.get_flagged_words() == expected_words


@pytest.mark.parametrize(("name", "expected_words"), [("locales/en.json", ["recieve"]), ("package.json", [])])
async def test_json_is_checked_only_where_it_holds_translations(vscode, tmp_path, name, expected_words):
    document = vscode.open('{"wait": "You will recieve a letter from us."}', tmp_path / name, "json")
    assert await document.get_flagged_words() == expected_words
