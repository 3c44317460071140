import re

import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_the_best_fix_comes_first_and_alone_is_preferred(vscode):
    document = vscode.open("Three is a boy on the roof.\n")
    diagnostics = await document.wait_for_diagnostics()
    first, *others = (await document.get_actions("Three", diagnostics=diagnostics)).values()
    assert (first.title, first.kind, first.is_preferred) == ('Change to "There"', "quickfix", True)
    assert list(first.diagnostics) == diagnostics
    assert not any(action.is_preferred for action in others)


async def test_edits_are_versioned_where_the_editor_takes_them(vscode, minimal_client):
    edits = []
    for editor in (vscode, minimal_client):
        document = editor.open("We recieve mail.")
        document.type("\n")
        edits.append((await document.get_actions("recieve"))['Change to "receive"'])
    await minimal_client.execute_command(edits[1].command, *edits[1].arguments)
    versioned, plain = edits[0].edit, minimal_client.edits.pop()
    assert (versioned.document_changes[0].text_document.version, versioned.changes) == (2, None)
    assert (list(plain.changes), plain.document_changes) == ([document.uri], None)


async def test_actions_come_from_the_present_text(vscode):
    document = vscode.open("We recieve mail.\n")
    stale = await document.wait_for_diagnostics()
    document.edit((3, 10, "collect"))
    assert await document.get_actions("collect", diagnostics=stale) == {}
    document.edit((3, 10, "recieve"), (0, 0, "Good news. "))
    await document.apply_action(
        (await document.get_actions("recieve", diagnostics=stale))['Change to "receive"']
    )
    assert document.text == "Good news. We receive mail.\n"


async def test_off_a_squiggle_the_nearest_on_the_line_is_offered_by_name(neovim):
    document = neovim.open("Today we recieve mail, and it is definately late.\n")
    assert await document.get_actions("Today") == {}
    for cursor, word in (("Today", "recieve"), ("it is", "definately")):
        titles = await document.get_actions(cursor, ["quickfix"], await document.wait_for_diagnostics())
        assert len(titles) > 2
        assert all(f'"{word}"' in title for title in titles)


async def test_a_deletion_is_called_one(vscode):
    document = vscode.open("Put it in the the box.\n")
    await document.choose_action("the the", 'Delete the repeated "the"')
    assert document.text == "Put it in the box.\n"


async def test_a_selection_names_each_word(vscode):
    document = vscode.open("We definately recieve mail.\n")
    titles = await document.get_actions(document.text)
    assert {'Change "definately" to "definitely"', 'Change "recieve" to "receive"'} <= titles.keys()


@pytest.mark.parametrize(
    ("language", "text", "word", "fixed"),
    [
        ("markdown", "She gave a naïvve answer to the question.", "naïvve", "naïve"),
        ("plaintext", "DO NOT REMOVE THE PROTECTVE COVER BEFORE USE.", "PROTECTVE", "PROTECTIVE"),
        ("plaintext", "Basicaly, the plan works.", "Basicaly", "Basically"),
        ("plaintext", "It’s late and she dosen’t know.", "dosen’t", "doesn’t"),
        ("javascript", "const first = 'The upload didnt finish';", "didnt", "didn\\'t"),
        ("python", 'print("Done.\\nRecieved every file\\twithout errors")', "Recieved", "Received"),
    ],
)
async def test_the_first_fix(neovim, language, text, word, fixed):
    document = neovim.open(text, language=language)
    first, *_ = (await document.get_actions(word)).values()
    await document.apply_action(first)
    assert document.text == text.replace(word, fixed)
    assert await document.get_flagged_words() == []


async def test_fixing_every_occurrence_keeps_each_case_and_skips_code(vscode):
    document = vscode.open(
        "We recieve mail. Recieve it with `recieve`, and recieve more.\n", language="markdown"
    )
    await document.choose_action("recieve", 'Change all 3 to "receive"')
    assert document.text == "We receive mail. Receive it with `recieve`, and receive more.\n"


async def test_change_all_fixes_a_real_word_only_where_it_is_flagged(vscode):
    text = "Three is a boy on the roof.\n\nThree of them left.\n\nThree is a cat in the garden.\n"
    document = vscode.open(text)
    await document.choose_action("Three", 'Change all 2 to "There"')
    assert document.text == text.replace("Three is", "There is")


CODE = """\
# Three is a boy on the roof. We will definately call him.
def recieve_mail():
    print("We will definately call you back.")
"""


@pytest.mark.parametrize("kind", ["source.fixAll.meant", "source.fixAll", "source"])
async def test_fix_all_skips_real_words_strings_and_identifiers(vscode, kind):
    document = vscode.open(CODE, language="python")
    [action] = (await document.get_actions(only=[kind])).values()
    assert action.kind == "source.fixAll.meant"
    await document.apply_action(action)
    assert document.text == CODE.replace("definately", "definitely", 1)
    assert await document.get_flagged_words() == ["Three", "recieve", "definately"]
    assert await document.get_actions(only=[kind]) == {}


@pytest.mark.parametrize(
    ("name", "settings", "fixed"),
    [
        ("notes.txt", "", True),
        ("notes.txt", "exclude = [", False),
        ("change.patch", "", False),
        (".env", "", False),
    ],
)
async def test_fix_all_edits_only_prose_whose_settings_could_be_read(vscode, tmp_path, name, settings, fixed):
    (tmp_path / "meant.toml").write_text(settings)
    document = vscode.open("We will definately call you back.\n", tmp_path / name)
    assert await document.get_flagged_words() == ["definately"]
    assert bool(await document.get_actions(only=["source.fixAll"])) == fixed


@pytest.mark.parametrize(
    ("language", "text", "title"),
    [
        ("markdown", "# How to recieve mail\n\nSee [the start](#how-to-recieve-mail).\n", "Change to"),
        ("markdown", "We [recieve mail] and recieve more.\n\n[recieve mail]: a.md\n", "Change all 2 to"),
    ],
)
async def test_a_fix_keeps_the_files_links_valid(vscode, language, text, title):
    document = vscode.open(text, language=language)
    await document.choose_action("recieve", f'{title} "receive"')
    assert document.text == text.replace("recieve", "receive")


async def test_a_fix_to_a_heading_updates_links_in_other_files(vscode, tmp_path):
    link = "🚀 See [it](a.md#how-to-recieve-mail).\n"
    heading = "# How to recieve mail\n"
    for name, text in {"meant.toml": "", "a.md": heading, "closed.md": link, "unsaved.md": ""}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    unsaved = vscode.open(f"\n{link}", tmp_path / "unsaved.md", "markdown")
    document = vscode.open(heading, tmp_path / "a.md", "markdown")
    action = (await document.get_actions("recieve"))[
        'Change to "receive" and update links in 2 other documents'
    ]
    assert [
        (change.text_document.uri, edit.range.start.line, edit.range.start.character, edit.new_text)
        for change in action.edit.document_changes
        for edit in change.edits
    ] == [
        (document.uri, 0, 9, "receive"),
        ((tmp_path / "closed.md").as_uri(), 0, 17, "how-to-receive-mail"),
        (unsaved.uri, 1, 17, "how-to-receive-mail"),
    ]


async def test_a_fix_keeps_an_underline_as_long_as_its_title(vscode):
    document = vscode.open("An obvous plan\n==============\n", language="restructuredtext")
    await document.choose_action("obvous", 'Change to "obvious"')
    assert document.text == "An obvious plan\n===============\n"


async def test_a_fix_to_an_identifier_is_never_preferred(vscode):
    actions = await vscode.open(CODE, language="python").get_actions("recieve")
    assert not actions['Change to "receive"'].is_preferred


async def test_only_the_kinds_asked_for(vscode):
    document = vscode.open("We will definately call.\n")
    assert await document.get_actions("definately", only=["refactor", "source.organizeImports"]) == {}
    assert {action.kind for action in (await document.get_actions("definately", ["quickfix"])).values()} == {
        "quickfix"
    }


async def test_hover(vscode, minimal_client):
    for editor, kind, best in (
        (vscode, "markdown", "- **receive**: "),
        (minimal_client, "plaintext", "- receive: "),
    ):
        document = editor.open("We recieve mail.\n")
        hover = await document.get_hover("cieve")
        heading, *lines = hover.contents.value.splitlines()
        assert heading == "The chance that you meant each:"
        assert (hover.contents.kind, document.get_text(hover.range)) == (kind, "recieve")
        assert lines[0].startswith(best)
        assert "% (" in lines[0]
        assert lines[-1].endswith("(as typed)")
        assert await document.get_hover("ail") is None


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("We flew to london last week.", "london"),
        ("The quuxifier is ready.", "quuxifier"),
        ("It had a big affect on me.", "affect"),
        ("We saw a bkat there.", "bkat"),
    ],
)
async def test_hypotheses_are_sorted_and_sum_to_100_percent(minimal_client, text, word):
    lines = (await minimal_client.open(text).get_hover(word)).contents.value.split("\n\n")[0].splitlines()[1:]
    exact = [line.replace("over 99%", "100%").replace("under 1%", "0%") for line in lines]
    percents = [int(re.search(r"(\d+)%", line)[1]) for line in exact]
    assert sum(percents) == 100
    words = percents[: -1 if "another word" in lines[-1] else None]
    assert words == sorted(words, reverse=True)


async def test_confused_words_get_a_line_on_each_meaning(minimal_client, model):
    hover = await minimal_client.open("It had a big affect on me.").get_hover("affect")
    lines = {line.split(":")[0]: line for line in hover.contents.value.splitlines()}
    for word in ("effect", "affect"):
        assert lines[f"- {word}"].endswith(model.get_definition(word))


@pytest.mark.parametrize(("name", "reason"), [("a.md", None), ("vendor/a.md", "the file's path")])
async def test_the_hover_says_why_fix_on_save_skips_a_misspelling(vscode, tmp_path, name, reason):
    (tmp_path / "meant.toml").touch()
    document = vscode.open("We will definately call you back.\n", tmp_path / name, "markdown")
    hover = (await document.get_hover("definately")).contents.value
    assert bool(await document.get_actions(only=["source.fixAll"])) == (reason is None)
    assert f"Fix on save skips this, because {reason}" in hover if reason else "Fix on save" not in hover


async def test_a_hypothesis_that_deletes_a_word_says_so(minimal_client):
    hover = await minimal_client.open("Put it in the the box.\n").get_hover("the the")
    assert hover.contents.value.splitlines()[1].endswith('(without the repeated "the")')


async def test_a_hover_shows_a_setting_as_text(vscode, tmp_path):
    (tmp_path / "meant.toml").write_text('forbidden = { simply = "![x](y) <b>" }')
    hover = await vscode.open("It simply works.\n", tmp_path / "a.txt").get_hover("simply")
    assert r"!\[x\](y) \<b\>" in hover.contents.value


async def get_completions(editor, directory, text_with_cursor):
    document = editor.open(text_with_cursor.replace("|", ""), directory / "a.md", "markdown")
    params = types.CompletionParams(document.id, document.to_position(text_with_cursor.index("|")))
    response = await editor.text_document_completion_async(params)
    items = sorted(response.items, key=lambda item: item.sort_text) if response else []
    return [(document.get_text(item.text_edit.range), item.text_edit.new_text) for item in items]


async def test_completion_is_off_by_default(vscode, tmp_path):
    assert await get_completions(vscode, tmp_path, "Thank you very |") == []


@pytest.mark.parametrize(
    ("text_with_cursor", "first"),
    [
        ("Thank you very |", [("", "much")]),
        ("🙂 Thank you very m|", [("m", "much")]),
        ("I don’|", [("don’", "don’t")]),
        ("THANK YOU VERY MU|", [("MU", "MUCH")]),
        ("```\nThank you very m|\n```\n", []),
        ("Run `very m|` now.", []),
    ],
)
async def test_completion(vscode, tmp_path, text_with_cursor, first):
    (tmp_path / "meant.toml").write_text("completion = true")
    assert (await get_completions(vscode, tmp_path, text_with_cursor))[:1] == first
