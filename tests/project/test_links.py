from pathlib import Path

import pytest

from meant.checker.fixes.source_edit import apply_edits
from meant.project.links import build_link_edits

RENAMES = {"teh-café": "the-café", "teh café": "The café", "_teh_café": "_the_café"}


# § marks a word that must be updated.
@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("docs/a.md", "[x](a.md#§-café) [x](./a#§-café) [x](../a/#§-café) [x](b.md#teh-café) [x](#teh-café)"),
        (
            "docs/a.md",
            '[x]: ../docs/a.md#§-café\n<a href="a.html?q#§-café"> [x](/a#§-café) [x](/v1/a#teh-café)',
        ),
        (
            "docs/a.md",
            "https://a.example/r/blob/main/docs/a.md#§-café https://a.example/r/blob/v1/docs/a.md#teh-café",
        ),
        ("docs/a/index.md", "[x](a/#§-café) [x](a/index.md#§-café) [x](a/b.md#teh-café)"),
        ("docs/a.adoc", "xref:a.adoc#_§_café[x] <<a.adoc#_§_café,x>> <<c.adoc#_teh_café>>"),
        ("docs/a.org", "[[file:a.org::*¶ café][x]] [[file:c.org::*Teh café]]"),
        ("docs/a.md", "[[a#¶ café|x]] [[c#Teh café]] :ref:`Teh café`"),
        ("docs/a.rst", ":ref:`¶ café` :ref:`x <a:¶ café>` :ref:`c:Teh café`"),
    ],
)
def test_only_links_to_the_target_are_updated(target, text):
    root = Path("project")
    old_text = text.replace("§", "teh").replace("¶", "Teh")
    edits = list(build_link_edits(old_text, root / "docs/b.md", root / target, root, RENAMES))
    assert apply_edits(old_text, edits, 0, len(old_text)) == text.replace("§", "the").replace("¶", "The")
