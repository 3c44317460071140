"""What is shown while a sentence is being written. In a context, `|` marks each cursor."""

import asyncio
from dataclasses import replace

import pytest
from lsprotocol import types

from meant.checker import Checker, Options
from meant.formats.registry import find_format
from meant.lsp.typing_filter.state import TextChange, TypingState
from meant.lsp.typing_filter.visibility import select_visible_findings

pytestmark = pytest.mark.asyncio(loop_scope="session")

CONTEXTS = [
    ("markdown", "|"),
    ("markdown", "We met on Monday. |The rest of the week was quiet.\n"),
    ("markdown", "- The first point\n- |\n- The last point\n"),
    ("markdown", "- |\n- |\n"),
    ("python", "count = 0\n# |\ncount += 1\n"),
    ("gitcommit", "Update the notes\r\n\r\n|\r\n# Please enter the commit message.\r\n"),
]
CORRECT_SENTENCES = [
    "It was a difficult year for the whole team.",
    "Your order will arrive on Tuesday.",
    "Their house doesn't have a garden.",
    "Its owner wants to sell it.",
    "Then we left.",
    "The appendix lists the well-known limits of version 3.5 in full.",
    "Run `git reflog` to find the lost commit.",
]


def type_with_pauses(model, language, context, text):
    """Return the visible warnings' words after each key, and after a pause that follows it."""
    parts, checker, state = context.split("|"), Checker(find_format(language=language)), TypingState()
    history = []
    for length, key in enumerate(text):
        source = text[: length + 1].join(parts)
        checker.update(source, model, Options())
        while checker.score_pending():
            pass
        offsets = [len(text[:length].join(parts[:count])) + length for count in range(1, len(parts))]
        state = state.add_changes([TextChange(offset, "", key) for offset in reversed(offsets)])
        for is_paused in (False, True):
            state = replace(state, is_paused=is_paused)
            visible = select_visible_findings(
                checker, source, checker.get_findings(), state, model, Options()
            )
            state = state.record_shown(visible.findings)
            assert all(source[finding.start : finding.end] == finding.word for finding in visible.findings)
            history.append([finding.word for finding in visible.findings if finding.code != "unknown-word"])
    return history


async def type_keys(document, text, offset=None):
    """Type `text` through the server, and return the flagged words after each key."""
    history = []
    for cursor, key in enumerate(text, len(document.text) if offset is None else offset):
        document.edit((cursor, cursor, key))
        history.append(await document.get_flagged_words())
    return history


@pytest.mark.parametrize("index", range(len(CONTEXTS)))
async def test_correct_sentences_draw_no_warning_at_any_key_or_pause(model, index):
    language, context = CONTEXTS[index]
    for sentence in (CORRECT_SENTENCES[0], CORRECT_SENTENCES[index + 1]):
        assert not any(type_with_pauses(model, language, context, sentence + " ")), sentence


@pytest.mark.parametrize(("language", "context"), CONTEXTS[:3])
async def test_a_wrong_word_is_flagged_within_three_words_and_stays_flagged(model, language, context):
    history = type_with_pauses(model, language, context, "Three is a boy on the roof. ")
    first_index = history.index(["Three"])
    assert first_index < 2 * len("Three is a boy ")
    assert all(words == ["Three"] for words in history[first_index:])


@pytest.mark.parametrize(
    ("context", "text"),
    [
        ("|Three is a boy on the roof.", "It was a difficult day. "),
        ("Three is |a boy on the roof.", "really "),
        ("Three is a boy on the| roof.", " old"),
    ],
)
async def test_a_shown_finding_does_not_flicker_while_its_sentence_is_edited(vscode, context, text):
    document = vscode.open(context.replace("|", ""))
    assert await document.get_flagged_words() == ["Three"]
    assert await type_keys(document, text, context.index("|")) == [["Three"]] * len(text)


async def test_a_finding_goes_when_an_edit_of_another_word_fixes_it(vscode):
    document = vscode.open("She ate a apple for lunch.")
    assert await document.get_flagged_words() == ["a"]
    await type_keys(document, "green ", len("She ate a "))
    await vscode.wait_until(lambda: not document.publications[-1].diagnostics)


async def test_a_finished_misspelling_is_flagged_at_once(vscode):
    document = vscode.open("We will ")
    document.type("recieve")
    document.type(" ")
    assert await document.get_flagged_words() == ["recieve"]


@pytest.mark.parametrize(("text", "expected"), [("appen", []), ("Quuxif", []), ("recieve", ["recieve"])])
async def test_a_pause_flags_the_word_at_the_cursor_only_if_it_cannot_become_a_word(model, text, expected):
    assert type_with_pauses(model, "markdown", "We will read the |", text)[-1] == expected


@pytest.mark.parametrize("sends_whole_text", [False, True])
async def test_the_server_publishes_again_after_a_pause(vscode, sends_whole_text):
    document = vscode.open("We will read the mail.")
    await document.wait_for_diagnostics()
    if sends_whole_text:
        document.text = "We will read the mail and recieve."
        document.send(types.TextDocumentContentChangeWholeDocument(document.text))
    else:
        document.edit((21, 21, " and recieve"))
    await vscode.wait_until(lambda: document.publications[-1].diagnostics)
    assert document.get_words(document.publications[-1].diagnostics) == ["recieve"]


@pytest.mark.parametrize(
    "end_typing",
    [
        lambda document: document.save(),
        lambda document: document.save(types.TextDocumentSaveReason.FocusOut),
        lambda document: document.type("\n\n"),
        lambda document: document.edit((0, 0, "Good. ")),
        lambda document: document.editor.open("").type("A"),
    ],
    ids=["save", "focus out", "new paragraph", "edit elsewhere", "edit of another document"],
)
async def test_withheld_findings_appear_when_the_typing_ends(vscode, end_typing):
    document = vscode.open("Hello.\n\n", language="markdown")
    document.type("We will read the appen")
    assert await document.get_flagged_words() == []
    end_typing(document)
    assert await document.get_flagged_words() == ["appen"]


async def test_neither_a_pause_nor_an_auto_save_after_a_delay_ends_the_typing(vscode):
    document = vscode.open("")
    document.type("We will read the appen")
    document.save(types.TextDocumentSaveReason.AfterDelay)
    await asyncio.sleep(1)  # Longer than the server's pause.
    assert await document.get_flagged_words() == []
    assert await document.get_actions("appen") == {}


async def test_a_replacement_in_a_finished_sentence_is_checked_at_once(vscode):
    document = vscode.open("There is a boy on the roof.")
    assert await document.get_flagged_words() == []
    document.edit((0, 5, "Three"))
    assert await document.get_flagged_words() == ["Three"]


async def test_a_word_added_in_the_open_sentence_is_cleared(vscode, tmp_path):
    document = vscode.open("", tmp_path / "a.txt")
    document.type("We will recieve the ")
    await document.choose_action("recieve", """Add "recieve" to the project's words""")
    assert await document.get_flagged_words() == []
