import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("meant.toml", '# The dialect = ours\nfast = true\ndialect = "en-XX"\n', (2, "dialect")),
        ("meant.toml", "sensitivty = 1\n", (0, "sensitivty")),
        ("meant.toml", '[severity]\nmisspelling = "loud"\n', (1, "misspelling")),
        ("meant.toml", 'severity = { mispelling = "off" }\r\n', (0, "mispelling")),
        (
            "meant.toml",
            "[[overrides]]\nfiles = []\nfast = true\n[[overrides]]\nfiles = []\nfast = 1\n",
            (5, "fast"),
        ),
        ("meant.toml", "fast = true\nwords = [1 2]\n", (1, "words = [1 2]")),
        ("meant.toml", "fast = true\nwords = [\n", (1, "words = [")),
        ("pyproject.toml", "[tool.other]\nfast = 1\n[tool.meant]\nfast = 1\n", (3, "fast")),
    ],
)
async def test_a_bad_setting_is_a_diagnostic_on_its_key(vscode, tmp_path, name, text, expected):
    (tmp_path / name).write_bytes(text.encode())
    document = vscode.open(text, tmp_path / name, "toml")
    [diagnostic] = await document.wait_for_diagnostics()
    assert (diagnostic.range.start.line, document.get_text(diagnostic.range)) == expected
    assert diagnostic.severity == types.DiagnosticSeverity.Error
    document.close()
    await vscode.wait_until(lambda: not vscode.get_diagnostic_messages(tmp_path / name))


async def test_the_same_error_is_reported_each_time_that_it_is_made(neovim, tmp_path):
    path = tmp_path / "meant.toml"
    document = neovim.open("We recieve mail.\n", tmp_path / "a.txt")
    for count in (1, 2):
        path.write_text('dialect = "en-XX"')
        assert await document.get_flagged_words() == ["recieve"]
        assert len(neovim.get_diagnostic_messages(path)) == 1
        assert len(neovim.find_messages(path)) == count
        path.write_text('dialect = "en-GB"')
        await document.wait_for_diagnostics()
        assert neovim.get_diagnostic_messages(path) == []


async def test_a_workspace_folders_settings_are_reported_with_no_document_open(vscode, tmp_path):
    (tmp_path / "meant.toml").write_text("fast = 1")
    async with vscode.add_workspace_folders(tmp_path):
        await vscode.wait_until(lambda: vscode.get_diagnostic_messages(tmp_path / "meant.toml"))


async def test_a_files_findings_and_config_errors_are_shown_together(vscode, tmp_path):
    text = "# We recieve mail.\n[tool.meant]\nsensitivity = 1\n"
    (tmp_path / "pyproject.toml").write_text(text)
    document = vscode.open(text, tmp_path / "pyproject.toml", "toml")
    assert await document.get_flagged_words() == ["sensitivity", "recieve"]
