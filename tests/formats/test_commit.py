import pytest

from meant.formats.registry import find_format, get_commit_format_name


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("comment", "source", "expected"),
    [
        (";", "#12 is fixed\n\n# Why\n; qzx\n", ["#12 is fixed", "Why"]),
        ("//", "\n// qzx: wvy\nText.\n// ------ >8 ------\nqzx", ["Text."]),
        ("auto", "#12 is fixed\n\n; Bitte qzx\n;\n; wvy\n", ["#12 is fixed"]),
        ("auto", "Fix it\n% qzx\n% ------ >8 ------\n# wvy\n#\n", ["Fix it"]),
        ("auto", "Fix it\n\n; Why\n# qzx\n", ["Fix it", "; Why"]),
    ],
)
def test_comment_char(read, comment, source, expected, line_end):
    assert (
        read(find_format(language=get_commit_format_name(comment)), source.replace("\n", line_end))
        == expected
    )


@pytest.mark.parametrize(
    ("subject", "role"), [("Fix it", "subject"), ("fixup! Fix it", "quotation"), ('Revert "it"', "quotation")]
)
def test_roles(subject, role):
    prose = find_format(language="commit")(f"{subject}\n\nThe body.\n")
    assert [paragraph.role for paragraph in prose.paragraphs] == [role, "text"]
