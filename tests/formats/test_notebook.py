import json

import pytest

from meant.formats import notebook

NOTEBOOK = {
    "cells": [
        {"source": ["# A café 🚀\n", "\n", 'Say "hi"\n', "to `x`."], "cell_type": "markdown"},
        {"cell_type": "raw", "source": ["qzx"]},
        {"cell_type": "markdown", "metadata": {"source": "qzx"}, "source": "One string."},
        {
            "cell_type": "code",
            "outputs": [{"source": ["qzx"]}],
            "source": ["-- Count the rows.\n", "1;"],
        },
    ],
    "metadata": {"kernelspec": {"language": "sql"}},
}


@pytest.mark.parametrize("dump_options", [{}, {"indent": 1, "ensure_ascii": False}])
def test_each_cell_is_parsed_in_its_own_format(read, dump_options):
    expected = ["A café 🚀", 'Say "hi" to §.', "One string.", "Count the rows."]
    assert read(notebook.parse, json.dumps(NOTEBOOK, **dump_options)) == expected


def test_truncated_json_is_parsed(read):
    assert read(notebook.parse, '{"cells": [{"cell_type": "markdown", "source": ["One \\q two') == ["One two"]


def test_a_fix_is_escaped_for_markdown_and_then_for_json():
    paragraph = notebook.parse(json.dumps(NOTEBOOK)).paragraphs[0]
    assert json.loads(f'"{paragraph.escape(chr(34) + "a_b")}"') == '"a\\_b'


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("python", "%%markdown\n# A title\n\nThe text.", ["A title", "The text."]),
        ("python", "%%html\n<p>The text.</p>", ["The text."]),
        ("python", "%%writefile -a b.sql\n-- The text.", ["The text."]),
        ("python", "%%script lua\n-- The text.", ["The text."]),
        ("python", "%%time\n# The text.", ["time", "The text."]),
        ("python", "%%md\n", []),
        ("C++17", "// The text.", ["The text."]),
    ],
)
def test_cell_magic_or_kernel_selects_the_format(read, language, source, expected):
    document = {
        "cells": [{"cell_type": "code", "source": source.splitlines(keepends=True)}],
        "metadata": {"kernelspec": {"language": language}},
    }
    assert read(notebook.parse, json.dumps(document)) == expected
