"""The real language packs in an editor."""

import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="session")

FRENCH = "Nous avons reçu la lettre hier soir, et nous allons y répondre. "
SAMPLES = [
    ("Wir haben den Brief leider nicht erhalen, und das ist zum Beis", "erhalen", "erhalten", "Beispiel"),
    ("Nous n'avons pas reçu la lettre la semiane dernière, par exem", "semiane", "semaine", "exemple"),
    ("No hemos recivido la carta que nos enviaron ayer, por ejem", "recivido", "recibido", "ejemplo"),
]


async def test_diagnostics_hover_and_completion(start_client, pack_paths, tmp_path):
    (tmp_path / "meant.toml").write_text("completion = true")
    script = f"import sys; sys.path += {pack_paths!r}; from meant.cli.main import main; main(['lsp'])"
    async with start_client("visual-studio-code", command=("-c", script)) as editor:
        for number, (text, typo, fix, completed) in enumerate(SAMPLES):
            document = editor.open(text, tmp_path / f"{number}.md", "markdown")
            assert typo in await document.get_flagged_words()
            assert fix in (await document.get_hover(typo)).contents.value
            response = await editor.text_document_completion_async(
                types.CompletionParams(document.id, document.to_position(len(text)))
            )
            assert min(response.items, key=lambda item: item.sort_text).text_edit.new_text == completed


async def test_a_missing_pack_is_reported_once(start_client, tmp_path):
    german = "Wir haben den Brief leider nicht erhalten, und das ist sehr schade.\n"
    async with start_client() as editor:
        for name in ("a.txt", "b.txt"):
            assert await editor.open(german, tmp_path / name).get_flagged_words() == []
        [message] = editor.find_messages("is not checked")
        assert "German text in a.txt" in message
        assert "languages/de" in message


@pytest.mark.parametrize(
    ("before", "text"),
    [
        ("Wir haben den Brief leider nicht erhalten, und das ist sehr schade.", FRENCH),
        ("We did not receive the letter, and that is a great pity.", FRENCH),
        ("We did not receive the letter, and that is a great pity.", "No hemos recibido la carta de ayer. "),
    ],
)
async def test_a_new_paragraph_in_another_language_is_not_flagged_on_the_way(
    start_client, pack_paths, before, text
):
    script = f"import sys; sys.path += {pack_paths!r}; from meant.cli.main import main; main(['lsp'])"
    async with start_client(command=("-c", script)) as editor:
        document = editor.open(f"{before}\n\n")
        for key in text:
            document.type(key)
            assert await document.get_flagged_words() == []
