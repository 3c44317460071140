import ast
import subprocess
import tomllib

import pytest
import yaml

from meant.formats.registry import find_format


def parse_without_identifiers(language, source):
    prose = find_format(language=language)(source)
    return prose._replace(
        paragraphs=[paragraph for paragraph in prose.paragraphs if paragraph.kind != "identifier"]
    )


@pytest.fixture
def assert_prose(read):
    def assert_prose(language, source, expected):
        for text in (source, source.replace("\n", "\r\n"), source.replace("\n", "\r")):
            assert read(lambda text: parse_without_identifiers(language, text), text) == expected

    return assert_prose


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", "# One line\n# and more.\nx = '# no'\n"),
        ("python", 'def f():\n    """One line\n    and more.\n    """\n'),
        ("javascript", "// One line\n// and more.\nconst x = /\\/* no way *\\//;\n"),
        ("typescript", "/**\n * One line\n * and more.\n */\nlet x = <T>y;\n"),
        ("tsx", "const x = <p>\n  One line\n  and more.\n</p>;\n"),
        ("rust", "/// One line\n/// and more.\nfn f<'a>(x: &'a str) {}\n"),
        ("go", "// One line\n// and more.\npackage main\n"),
        ("c", "/* One line\n   and more. */\nchar c = '\"';\n"),
        ("c", "#define LIMIT 3 // One line and more.\n"),
        ("cpp", '//! One line\n//! and more.\nauto x = R"(// no)";\n'),
        ("java", "/** One line\n * and more. **/\nclass A {}\n"),
        ("csharp", "/// <summary>\n/// One line\n/// and more.\n/// </summary>\nclass A {}\n"),
        ("ruby", "=begin\nOne line\nand more.\n=end\nx = ?#\n"),
        ("php", "<?php\n# One line\n# and more.\n#[Attribute]\nclass A {}\n"),
        ("php", '<p class="<?= $big ?> hdrbx">One line\nand more.</p>'),
        ("lua", "--[==[ One line\nand more. ]==]\n"),
        ("shell", "#!/usr/bin/env zsh\n# One line\n# and more.\necho ${#x} $#\n"),
        ("sql", "-- One line\n-- and more.\nSELECT '-- no' FROM t;\n"),
        ("yaml", "# One line\n# and more.\nurl: a#b\n"),
        ("yaml", "{{- if .Values.on }}\nkey: {{ x }}\n{{- end }}\n# One line and more.\n"),
        ("toml", "# One line\n# and more.\nkey = '#no'\n"),
        ("kotlin", '/*\n * One line\n * and more.\n */\nval x = "http://no"\n'),
        ("dockerfile", "# One line\n# and more.\nRUN echo a#b\n"),
        ("haskell", "-- | One line\n-- and more.\nmain = x\n"),
        ("python", "naïve = '🧑‍🚀'\nx = 1  # One line\n       # and more.\n"),
    ],
)
def test_comment_lines_join(assert_prose, language, source):
    assert_prose(language, source, ["One line and more."])


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("python", "a = 1  # The first\n# The second\n", ["The first", "The second"]),
        ("python", "# One\n#\n# - two\n#   more\n# - three\n# -----\n", ["One", "two more", "three"]),
        ("python", "# -*- coding: utf-8 -*-\nx = 1  # noqa: E501\ny = 2  # type: ignore\n", []),
        ("go", "//go:build linux\n// Copyright 2020 Ada Zorvath\n// SPDX-License-Identifier: MIT\n", []),
        ("javascript", "// eslint-disable-next-line no-undef\n// @ts-ignore\n", []),
        ("python", "# Old way:\n# for row in rows:\n#     total += row\n# print(total)\n", ["Old way:"]),
        ("python", "# import zlib\n# from qzx import wvy\n# x = f(y)  # the old one\n", []),
        ("c", "// if (qzx) {\n//     free(qzx);\n// }\n// int wvy;\n// #include <qzx.h>\n", []),
        ("yaml", "# retries: 3\n# cache:\n#   - key: qzx\n", []),
        ("sql", "-- SELECT qzx FROM wvy\n", []),
        ("shell", "# rm -rf qzx\n", []),
        ("c", "// Call free(x) when it is done;\n", ["Call free(x) when it is done;"]),
        ("python", "# if the list is empty:\n", ["if the list is empty:"]),
        ("python", "# Use `qzx wvy`, :func:`qzx` or *args, *not* 'qzx'.\n", ["Use §, § or §, not §."]),
        (
            "python",
            'def f():\n    """Add up.\n\n    >>> qzx(1)\n    wvy out here\n'
            '\n    Then::\n\n        qzx of wvy\n"""',
            ["Add up.", "Then:"],
        ),
        (
            "python",
            '"""Sum.\n\n:param qzx: The first\n    of two.\n:type qzx: list of wvy\n:returns: A total.\n"""',
            ["Sum.", "The first of two.", "A total."],
        ),
        (
            "python",
            '"""Sum.\n\nArgs:\n    qzx (int): The first\n        of two.\n    wvy: The last one.\n"""',
            ["Sum.", "Args:", "The first of two.", "The last one."],
        ),
        (
            "python",
            '"""\nParameters\n----------\nqzx : array of wvy\n    Rows.\n"""',
            ["Parameters", "Rows."],
        ),
        (
            "rust",
            "/// Like [`qzx`]:\n/// ```\n/// the qzx of wvy\n/// ```\n/// Done.\n",
            ["Like §:", "Done."],
        ),
        ("java", "/** One.\n * <pre>\n * the qzx\n *\n * Two. */", ["One.", "Two."]),
        ("python", '"""One.\n\n$$\nthe qzx\n\nTwo.\n"""', ["One.", "Two."]),
        (
            "csharp",
            'var a = "E&xit the program and close the doc&ument on R&D";',
            ["Exit the program and close the document on R&D"],
        ),
        ("go", "// Use it so:\n//\n//\tqzx wvy\n//\n// Done.\n", ["Use it so:", "Done."]),
        (
            "javascript",
            "/**\n * See {@link qzx}.\n * @param {Map<a, b>} [qzx=1] - The key.\n"
            " * @example\n * the qzx of wvy\n"
            " * @returns {wvy} A value.\n * @author Ada Zorvath\n */",
            ["See §.", "The key.", "A value."],
        ),
        (
            "java",
            "/** A <b>big</b> caf&eacute;.<p>See <code>qzx</code>.\n * <pre>\n * the qzx\n * </pre>\n"
            " * @throws IOException if it fails\n */",
            ["A big café.", "See §.", "if it fails"],
        ),
        ("php", "<?php /**\n * @param array<int, string> $qzx The rows\n * @return bool\n */", ["The rows"]),
        ("lua", "-- Walk the rows\n-- @array2d a a 2D array\n", ["Walk the rows"]),
        ("cpp", "/// \\brief Frees \\p qzx.\n/// \\param[in] qzx the block\n", ["Frees §.", "the block"]),
        ("csharp", '/// <param name="qzx">A <see cref="Wvy"/> here.</param>\n', ["A § here."]),
    ],
)
def test_comments(assert_prose, language, source, expected):
    assert_prose(language, source, expected)


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        (
            "python",
            r'print("Done.\nGot every file\twithout errors")',
            ["Done. Got every file", "without errors"],
        ),
        ("python", r'x = "\x1b[1mThe caf\u00e9 is shut"', ["The café is shut"]),
        ("python", 'x = f"Cannot read {qzx!r} in %(wvy)s or {{}}"', ["Cannot read § in § or §"]),
        ("python", 'x = ("Cannot open the "\n     "file here")', ["Cannot open the file here"]),
        ("python", 'x = b"The qzx is here"; y = "utf-8"; z = "qzx wvy"', []),
        ("python", 'x = "SELECT qzx FROM wvy WHERE a = 1"; y = "git rev-parse --qzx"', []),
        ("javascript", r"x = 'It wasn\'t saved'", ["It wasn't saved"]),
        ("javascript", "x = `Lost ${a ? 'One of them' : b} today`", ["Lost § today", "One of them"]),
        ("javascript", "x = gql`Query the qzx`; y = 'btn btn-qzx'", []),
        (
            "javascript",
            '<p title="The caf&eacute; menu">Don&apos;t <b>open</b> {qzx} or <code>the wvy</code> now</p>',
            ["The café menu", "Don't open § or § now"],
        ),
        ("rust", 'fn f() { panic!(r#"Cannot read "{qzx}" here"#); }', ["Cannot read § here"]),
        (
            "go",
            'type T struct { A int `help:"The qzx" of it` }\nvar e = "failed to read %q"',
            ["failed to read §"],
        ),
        ("c", 'char *s = L"Cannot read %-10s now";', ["Cannot read § now"]),
        ("java", 'class A { String s = "Cannot open the " +\n "file"; }', ["Cannot open the file"]),
        ("csharp", 'var s = $@"Say ""it is"" to {qzx} now";', ['Say "it is" to § now']),
        (
            "ruby",
            'x = "Lost #{qzx} today"\ny = <<~E\n  Read this\n  first.\nE\n',
            ["Lost § today", "Read this first."],
        ),
        ("php", '<?php echo "Lost {$a->qzx} today";', ["Lost § today"]),
        ("lua", "x = [[Cannot read it]]", ["Cannot read it"]),
        ("shell", 'echo "Lost $qzx and $(wvy -x) today"', ["Lost § and § today"]),
        ("sql", "COMMENT ON TABLE t IS 'It isn''t used';", ["It isn't used"]),
        (
            "yaml",
            "name: Build the site\nrun: echo the qzx of wvy\nos: qzx\nhelp: >\n  Read this\n  first.\n",
            ["Build the site", "Read this first."],
        ),
        (
            "shell",
            """echo "It is one" 'It is\ntwo'\ncat <<E\nIt's the third\nE\nif then ( "It is open""",
            ["It is one", "It is two", "It's the third", "It is open"],
        ),
        (
            "yaml",
            "{{- if .a }}\nname: Build the site # Why\nrun: |\n  The qzx of it\nhelp: >\n  Read this\n  first.\n"
            "a:\n  - It is {{ .b }} now\n{{- end }}\n",
            ["Build the site", "Why", "Read this first.", "It is § now"],
        ),
        ("toml", 'description = "A tool for this"\nname = "qzx"', ["A tool for this"]),
    ],
)
def test_strings(assert_prose, language, source, expected):
    assert_prose(language, source, expected)


def apply_fix(language, source, word):
    (paragraph,) = (
        paragraph
        for paragraph in parse_without_identifiers(language, source).paragraphs
        if "didnt" in paragraph.text
    )
    escaped = paragraph.escape(word)
    return escaped and source.replace("didnt", escaped)


def run_shell(source):
    return subprocess.check_output(["sh", "-c", source], text=True).strip()


@pytest.mark.parametrize(
    ("language", "source", "evaluate"),
    [
        ("python", "'It didnt work'", ast.literal_eval),
        ("python", '"It didnt work"', ast.literal_eval),
        ("python", "r'''It didnt work'''", ast.literal_eval),
        ("yaml", "'It didnt work'", yaml.safe_load),
        ("yaml", "It didnt work", yaml.safe_load),
        ("toml", "a = '''It didnt work'''", lambda source: tomllib.loads(source)["a"]),
        ("shell", "echo 'It didnt work'", run_shell),
    ],
)
def test_escaped_fix_evaluates_to_the_replacement(language, source, evaluate):
    assert evaluate(apply_fix(language, source, "didn't")) == "It didn't work"


@pytest.mark.parametrize(
    ("language", "source", "word", "expected"),
    [
        ("javascript", "x = 'It didnt work'", "didn't", r"x = 'It didn\'t work'"),
        ("javascript", "<a b='It didnt work'/>", "didn't", "<a b='It didn&apos;t work'/>"),
        ("sql", "SELECT 'It didnt work'", "didn't", "SELECT 'It didn''t work'"),
        ("ruby", "x = 'It didnt work'", "didn't", r"x = 'It didn\'t work'"),
        ("toml", "a = 'It didnt work'", "did not", "a = 'It did not work'"),
        ("toml", "a = 'It didnt work'", "didn't", None),
        ("python", "x = r'It didnt work'", "didn't", None),
        ("python", """x = f'{f("It didnt work")}'""", "didn't", None),
        ("python", "'''It didnt'''", "dogs'", None),
        ("shell", 'echo "It didnt work"', "$(reboot)", None),
        ("python", 'x = "It didnt work"', 'say "a\\b"', r'x = "It say \"a\\b\" work"'),
        ("yaml", "a: It didnt work", "did, too,", "a: It did, too, work"),
        ("yaml", "a: [It didnt work]", "did, too,", None),
        ("shell", "echo 'It didnt work'\nif then (", "didn't", None),
        ("c", "/* It didnt work */", "*/", None),
    ],
)
def test_fix_is_escaped_or_rejected(language, source, word, expected):
    assert apply_fix(language, source, word) == expected


def test_paragraph_kinds():
    prose = find_format(language="python")(
        '"""The text."""\n# A note\nrow = "Not found", "bad value"\nf(row)\n'
    )
    assert [(paragraph.kind, paragraph.text) for paragraph in prose.paragraphs] == [
        ("comment", "The text."),
        ("comment", "A note"),
        ("identifier", "row"),
        ("string", "Not found"),
        ("identifier", "bad value"),
    ]


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("python", "zorvath = quux('wvyx')  # frobd", {"zorvath", "quux"}),
        ("yaml", "zorvath: wvyx # frobd", {"zorvath"}),
        ("javascript", "zorvath(/wvyx/)", {"zorvath"}),
    ],
)
def test_only_identifiers_are_accepted_words(language, source, expected):
    assert find_format(language=language)(source).identifiers == {0: expected}


def test_external_members_are_accepted_but_not_checked():
    prose = find_format(language="python")("self.own = np.arange(os.mine)\nmine = 1")
    assert [(paragraph.text, paragraph.start) for paragraph in prose.paragraphs] == [
        ("self", 0),
        ("own", 5),
        ("mine", 30),
    ]
    assert "arange" in prose.identifiers[0]


def test_comments_that_are_not_prose_may_hold_directives():
    source = "x = 1  # noqa meant: ignore-line\n# y = 2\n"
    spans = find_format(language="python")(source).comments
    assert [source[start:end] for start, end in spans] == ["# noqa meant: ignore-line", "# y = 2"]
