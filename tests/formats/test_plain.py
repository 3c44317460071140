import pytest

from meant.formats import commit, plain

PLAIN = [
    ("One and\ntwo\n\nThree\n-----\nFour", ["One and two", "Three", "Four"]),
    ("check\ncheck-circle\nNew York\nYork Minster", ["check", "check-circle", "New York", "York Minster"]),
    ("- one\n  two\n2. three\n> four\n> five\n>> six", ["one two", "three", "four five", "six"]),
    ("Run `qzx wvy` or `this' and `that'.", ["Run § or `this' and `that'."]),
    ("Key:\n-----BEGIN KEY-----\nQUJD\nqzx==\n-----END KEY-----\nDone", ["Key:", "Done"]),
]

COMMIT = [
    ("Fix typo: recieve -> receive", ["Fix typo: § -> receive"]),
    ("Fix typos: recieve, teh and adress", ["Fix typos: §"]),
    ('Fix the spelling of "recieve" in the docs', ['Fix the spelling of "§" in the docs']),
    ("Fix recieve typo\n\nChange teh to the.", ["Fix § typo", "Change § to §."]),
    ("Fix typo in teh docs and move it to the top", ["Fix typo in teh docs and move it to the top"]),
    ("Fix it\nThe body\nwraps.\n# On branch qzx\n", ["Fix it", "The body wraps."]),
    ("\n# Please enter the message\n", []),
    ("fix(qzx)!: handle it\n\n    qzx = 1\n\nSigned-off-by: Qzx Wvy <a@b.c>", ["handle it"]),
    ("fixup! [qzx] net: drop it\n# ---------- >8 ----------\nqzx", ["drop it"]),
    ("Merge branch 'qzx' into wvy\n\nWhy.\n```\nqzx\n```\ndiff --git a/b b/b\n+qzx", ["Why."]),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("parse", "source", "expected"),
    [*((plain.parse, *case) for case in PLAIN), *((commit.parse, *case) for case in COMMIT)],
)
def test_prose(read, parse, source, expected, line_end):
    assert read(parse, source.replace("\n", line_end)) == expected
