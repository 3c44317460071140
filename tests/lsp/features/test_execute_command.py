"""Word lists, dismissals and settings, as an editor with no code for Meant sees them."""

import asyncio
import subprocess
import sys

import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="session")

ADD = 'Add "quuxifier" to the project\'s words'
KEEP = 'Keep the wording "Three is a boy"'
IGNORE = 'Ignore "recieve" in this file'
JARGON_SENTENCE = "The quuxifier is ready to ship.\n"
WRONG_WORD_SENTENCE = "Three is a boy on the roof.\n"


async def test_adding_a_word_clears_every_document(neovim, tmp_path):
    words = tmp_path / ".meant-words.txt"
    words.write_text("# Ours\nZorvath")
    document = neovim.open(JARGON_SENTENCE, tmp_path / "a.md")
    other = neovim.open("Quuxifiers are cheap, but the quuxifier's lid is not.\n", tmp_path / "docs" / "b.md")
    assert await document.get_flagged_words() == ["quuxifier"]
    assert await other.get_flagged_words()
    await document.choose_action("quuxifier", ADD)
    await neovim.wait_until(
        lambda: not document.publications[-1].diagnostics and not other.publications[-1].diagnostics
    )
    assert words.read_text() == "# Ours\nZorvath\nquuxifier\n"


async def test_an_added_word_is_offered_as_a_fix(neovim, tmp_path):
    (tmp_path / ".meant-words.txt").write_text("quuxifier\n")
    document = neovim.open("The quuxifeir is ready to ship.\n", tmp_path / "a.md")
    assert next(iter(await document.get_actions("quuxifeir"))) == 'Change to "quuxifier"'


async def test_a_possessive_adds_its_word(neovim, tmp_path):
    assert ADD in await neovim.open("The quuxifier’s lid is off.\n", tmp_path / "a.md").get_actions(
        "quuxifier"
    )


async def test_with_no_project_only_the_users_list_is_offered(minimal_client, home):
    document = minimal_client.open("We met the zorvath at noon.\n")
    assert not any("project" in title for title in await document.get_actions("zorvath"))
    await document.choose_action("zorvath", 'Add "zorvath" to your words')
    assert await document.get_flagged_words() == []
    [words] = home.rglob("words.txt")
    assert words.read_text() == "zorvath\n"
    words.unlink()


async def test_dismissals_are_scoped_to_their_file_and_survive_a_restart(neovim, start_client, tmp_path):
    text = f"{WRONG_WORD_SENTENCE}\nWe recieve mail.\n"
    document = neovim.open(text, tmp_path / "a.txt")
    await document.choose_action("Three", KEEP)
    await document.choose_action("recieve", IGNORE)
    assert await document.get_flagged_words() == []
    async with start_client() as later:
        document = later.open(
            f"{text}\nThree was a boy on the roof. They recieve more.\n", tmp_path / "a.txt"
        )
        assert [d.range.start.line for d in await document.wait_for_diagnostics()] == [4]
        assert await later.open(text, tmp_path / "b.txt").get_flagged_words() == ["Three", "recieve"]


async def test_a_kept_wording_hides_no_other_sentence_with_the_same_neighbours(neovim, tmp_path):
    text = f"{WRONG_WORD_SENTENCE}Three is a cat in the garden.\n"
    document = neovim.open(text, tmp_path / "a.txt")
    await document.choose_action("Three", KEEP)
    assert [diagnostic.range.start.line for diagnostic in await document.wait_for_diagnostics()] == [1]
    # A line stored without a phrase keeps its meaning.
    (tmp_path / ".meant-ignore").write_text('{"path": "a.txt", "word": "three", "before": "", "after": "is"}')
    assert await document.get_flagged_words() == []


async def test_the_wording_to_keep_is_quoted_as_it_stands(neovim):
    document = neovim.open("Pass `count` to the the `Reader`, and wait.\n", language="markdown")
    assert 'Keep the wording "Pass … to the the …, and wait"' in await document.get_actions("the the")


async def test_dismissals_in_an_untitled_buffer(minimal_client):
    document = minimal_client.open(f"{WRONG_WORD_SENTENCE}We recieve mail.\n")
    await document.choose_action("Three", KEEP)
    assert await document.get_flagged_words() == ["recieve"]
    await document.choose_action("recieve", IGNORE)
    assert await document.get_flagged_words() == []


async def test_an_untitled_buffer_keeps_its_dismissals_through_a_change_of_language_only(vscode):
    document = vscode.open("We recieve mail.\n")
    await document.choose_action("recieve", IGNORE)
    for language, expected_words in (("markdown", []), ("markdown", ["recieve"])):
        document.close()
        item = types.TextDocumentItem(document.uri, language, 1, document.text)
        vscode.text_document_did_open(types.DidOpenTextDocumentParams(item))
        assert await document.get_flagged_words() == expected_words


@pytest.mark.parametrize("name", [None, "COMMIT_EDITMSG"])
async def test_what_is_ignored_in_a_commit_message_ends_with_it(vscode, tmp_path, name):
    text = "Let the loader recieve paths\n"
    document = vscode.open(text, name and tmp_path / name, "git-commit" if name else "scminput")
    await document.choose_action("recieve", IGNORE)
    document.type("\n")
    assert await document.get_flagged_words() == []
    document.edit((0, len(document.text), ""))
    document.type(text)
    assert await document.get_flagged_words() == ["recieve"]
    assert not list(tmp_path.iterdir())


async def test_dismissals_follow_a_renamed_file_or_directory(vscode, tree):
    kept = b'# Ours\r\n{"path": "docs-old/a.md", "word": "recieve"}\r\n'
    ignored = b'{"path": "docs/a.md", "word": "recieve", "why": "a quotation"}\r\n'
    text = "We recieve mail.\n"
    root = tree(
        {
            "one/meant.toml": "",
            "one/.meant-ignore": kept + ignored,
            "two/meant.toml": "",
            "one/docs/a.md": text,
        }
    )
    for old, new, file in (
        ("one/docs/a.md", "one/docs/b.md", "one/docs/b.md"),
        ("one/docs", "one/manual", "one/manual/b.md"),
        ("one/manual/b.md", "two/c.md", "two/c.md"),
    ):
        document = vscode.open(text, root / file)
        assert await document.get_flagged_words() == ["recieve"]
        vscode.rename(root / old, root / new)
        await vscode.wait_until(lambda document=document: not document.publications[-1].diagnostics)
    await vscode.wait_until(lambda: (root / "one/.meant-ignore").read_bytes() == kept)
    assert (
        root / "two/.meant-ignore"
    ).read_text() == '{"path": "c.md", "word": "recieve", "why": "a quotation"}\n'


async def test_a_read_only_list_is_reported_and_unchanged(neovim, tmp_path):
    words = tmp_path / ".meant-words.txt"
    words.write_text("Zorvath\n")
    words.chmod(0o444)
    document = neovim.open(JARGON_SENTENCE, tmp_path / "a.md")
    await document.choose_action("quuxifier", ADD)
    assert neovim.find_messages(words) == [
        f'Meant: "quuxifier" was not saved in {words}: The file is read-only'
    ]
    assert (words.read_text(), await document.get_flagged_words()) == ("Zorvath\n", ["quuxifier"])


async def test_two_editors_adding_at_once_lose_nothing(neovim, vscode, tmp_path):
    uri = (tmp_path / "a.md").as_uri()
    words = [f"quux{letter}" for letter in "abcdefghijkl"]
    editors = [neovim, vscode] * 6
    await asyncio.gather(
        *(
            e.execute_command("meant.addWord", {"uri": uri, "word": w})
            for e, w in zip(editors, words, strict=True)
        )
    )
    assert sorted((tmp_path / ".meant-words.txt").read_text().split()) == words


async def test_an_external_change_is_detected_by_polling(minimal_client, tmp_path):
    document = minimal_client.open(JARGON_SENTENCE, tmp_path / "a.md")
    assert await document.get_flagged_words() == ["quuxifier"]
    (tmp_path / ".meant-words.txt").write_text("quuxifier\n")
    await minimal_client.wait_until(lambda: not document.publications[-1].diagnostics)


async def test_file_events_are_registered_only_if_supported(vscode, minimal_client):
    await vscode.wait_until(lambda: vscode.registered)
    assert types.WORKSPACE_DID_CHANGE_WATCHED_FILES in vscode.registered
    assert minimal_client.registered == {}


async def test_settings_apply_without_a_restart(neovim, tmp_path):
    document = neovim.open("We simply recieve the color.\n", tmp_path / "a.txt")

    async def check_with_settings(settings):
        (tmp_path / "meant.toml").write_text(settings)
        return [
            (document.get_text(d.range), d.code, d.severity) for d in await document.wait_for_diagnostics()
        ]

    assert await check_with_settings(
        'dialect = "en-GB"\nforbidden = ["simply"]\nseverity = { misspelling = "error" }'
    ) == [
        ("simply", "forbidden-word", types.DiagnosticSeverity.Warning),
        ("recieve", "misspelling", types.DiagnosticSeverity.Error),
        ("color", "dialect", types.DiagnosticSeverity.Warning),
    ]
    assert await check_with_settings('exclude = ["*.txt"]') == []
    assert await check_with_settings("") == [("recieve", "misspelling", types.DiagnosticSeverity.Warning)]
    assert await check_with_settings('severity = { misspelling = "off" }') == []


async def test_a_model_that_is_trained_again_is_used_without_a_restart(minimal_client, environment, tmp_path):
    def train(last_word):
        (tmp_path / "corpus.txt").write_text(f"the cat sat on the {last_word}\n" * 50)
        command = [sys.executable, "-m", "meant", "model", "train", "corpus.txt", "-o", "model"]
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr

    train("matt")
    (tmp_path / "meant.toml").write_text('model = "model"')
    document = minimal_client.open("the cat sat on the matt\n", tmp_path / "a.txt")
    assert await document.get_flagged_words() == []
    train("mat")
    assert await document.get_flagged_words() == ["matt"]


async def test_a_bad_setting_is_named_once_and_checking_goes_on(neovim, tmp_path):
    (tmp_path / "meant.toml").write_text('dialect = "en-XX"')
    for name in ("a.txt", "b.txt"):
        assert await neovim.open("We recieve mail.\n", tmp_path / name).get_flagged_words() == ["recieve"]
    [message] = neovim.find_messages(tmp_path / "meant.toml")
    assert "dialect" in message


async def test_another_checkers_key_that_is_unsupported_is_only_logged(neovim, tmp_path):
    (tmp_path / "cspell.json").write_text('{"allowCompoundWords": true, "minWordLength": 9}')
    assert await neovim.open("We recieve mail.\n", tmp_path / "a.txt").get_flagged_words() == ["recieve"]
    assert not neovim.find_messages(tmp_path)
    assert any(str(tmp_path) in item.message for item in neovim.log_messages)


async def test_the_formats_setting_applies_to_an_open_file(neovim, tmp_path):
    document = neovim.open("We recieve `wrnog` mail.\n", tmp_path / "a.note", "")
    assert await document.get_flagged_words() == []
    (tmp_path / "meant.toml").write_text('formats = { "*.note" = "markdown" }')
    assert await document.get_flagged_words() == ["recieve"]


async def test_each_folder_has_its_own_editor_settings_under_its_files(vscode, tmp_path):
    folders = one, two, three = [tmp_path / name for name in ("one", "two", "three")]
    three.mkdir()
    (three / "meant.toml").write_text('severity = { misspelling = "warning" }')
    async with vscode.add_workspace_folders(*folders):
        documents = [vscode.open("We recieve mail.\n", directory / "a.txt") for directory in folders]
        for directory in (two, three):
            vscode.configure(directory, severity={"misspelling": "off"}, dialect=None)
        await vscode.wait_until(
            lambda: documents[1].publications and not documents[1].publications[-1].diagnostics
        )
        assert [await document.get_flagged_words() for document in documents] == [
            ["recieve"],
            [],
            ["recieve"],
        ]
        vscode.configure(one, enable=False)
        await vscode.wait_until(lambda: not documents[0].publications[-1].diagnostics)
        vscode.configure(one, enable=True)
        await vscode.wait_until(lambda: documents[0].publications[-1].diagnostics)


async def test_settings_from_an_editor_without_configuration_requests(start_client):
    async with start_client(initialization_options={"words": ["quuxifier"]}) as editor:
        document = editor.open(JARGON_SENTENCE)
        assert await document.get_flagged_words() == []
        editor.workspace_did_change_configuration(
            types.DidChangeConfigurationParams({"meant": {"words": []}})
        )
        await editor.wait_until(lambda: document.publications[-1].diagnostics)
