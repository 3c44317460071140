"""Fix-all respects the baseline, as `meant check --fix` does."""

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")

TEXT = "We did not recieve the letter.\n\nIt is definately late.\n"
ENTRY = '{"path": "a.md", "word": "recieve", "before": "not", "after": "the"}\n'


async def test_fix_all_skips_recorded_findings(vscode, tmp_path):
    (tmp_path / ".meant-baseline").write_text(ENTRY)
    document = vscode.open(TEXT, tmp_path / "a.md")
    assert await document.get_flagged_words() == ["recieve", "definately"]
    [action] = (await document.get_actions(only=["source.fixAll"])).values()
    await document.apply_action(action)
    assert document.text == TEXT.replace("definately", "definitely")


@pytest.mark.parametrize("baseline", [ENTRY + "<<<<<<< HEAD\n", "not a baseline\n"])
async def test_fix_all_is_not_offered_while_the_baseline_is_invalid(vscode, tmp_path, baseline):
    (tmp_path / ".meant-baseline").write_text(baseline)
    document = vscode.open(TEXT, tmp_path / "a.md")
    assert await document.get_flagged_words() == ["recieve", "definately"]
    assert await document.get_actions(only=["source.fixAll"]) == {}


async def test_directive_for_a_missing_language_leaves_other_passages_checked(vscode):
    document = vscode.open(
        f"{TEXT}\n<!-- meant: language it -->\n\nQuesto testo resta.\n", language="markdown"
    )
    assert await document.get_flagged_words() == ["recieve", "definately"]
