"""The project's vocabulary in an editor."""

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")

TEXT = "We recieve a quuxifier from the zorvblat daily.\n"
DEFINITION = "def build_quuxifier(): pass\n"


def get_published_words(document):
    return [document.get_words(params.diagnostics) for params in document.publications]


async def test_a_saved_file_changes_the_terms(neovim, tmp_path):
    (tmp_path / "meant.toml").touch()
    document, source = (
        neovim.open(TEXT, tmp_path / "a.md"),
        neovim.open(DEFINITION, tmp_path / "b.py", "python"),
    )
    assert await document.get_flagged_words() == ["recieve", "quuxifier", "zorvblat"]
    (tmp_path / "b.py").write_text(DEFINITION)
    source.save()
    await neovim.wait_until(lambda: get_published_words(document)[-1] == ["recieve", "zorvblat"])


async def test_a_first_index_withholds_only_what_depends_on_it(neovim, tmp_path):
    (tmp_path / "meant.toml").touch()
    for index in range(200):
        (tmp_path / f"part{index}.py").write_text(DEFINITION * (index == 199))
    document = neovim.open(TEXT, tmp_path / "a.md")
    await neovim.wait_until(lambda: ["recieve", "zorvblat"] in get_published_words(document))
    first, *later = get_published_words(document)
    assert (first, {*map(tuple, later)}) == (["recieve"], {("recieve", "zorvblat")})


async def test_closed_files_follow_the_terms(vscode, tmp_path):
    (tmp_path / "meant.toml").touch()
    (tmp_path / "a.md").write_text(TEXT)
    async with vscode.add_workspace_folders(tmp_path):
        await vscode.execute_command("meant.checkWorkspace")
        assert len(vscode.get_diagnostic_messages(tmp_path / "a.md")) == 3
        (tmp_path / "b.py").write_text(DEFINITION)
        vscode.notify_files_changed(tmp_path / "b.py")
        await vscode.wait_until(lambda: len(vscode.get_diagnostic_messages(tmp_path / "a.md")) == 2)


async def test_adding_all_unknown_words_leaves_out_misspellings(neovim, tmp_path):
    (tmp_path / "meant.toml").touch()
    document = neovim.open(TEXT, tmp_path / "a.md")
    await document.wait_for_diagnostics()
    await document.choose_action("quuxifier", "Add all 2 unknown words in this file to the project's words")
    assert await document.get_flagged_words() == ["recieve"]
    assert (tmp_path / ".meant-words.txt").read_text() == "quuxifier\nzorvblat\n"


async def test_changing_all_inconsistent_spellings(neovim, tmp_path):
    majority = "We like the colour here.\n\n" * 4
    document = neovim.open(f"{majority}Pick a color now. Color is free.\n", tmp_path / "a.md")
    await document.wait_for_diagnostics()
    await document.choose_action("color", 'Change all 2 to "colour"')
    assert document.text == f"{majority}Pick a colour now. Colour is free.\n"
