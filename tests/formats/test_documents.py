"""DocBook, BibTeX, manual pages and subtitles."""

import pytest

from meant import Meant
from meant.formats.registry import find_format

DOCBOOK = [
    (
        "<title>A <command>qzx</command> b</title><para>O<emphasis>n</emphasis>e &app;.</para>",
        ["A § b", "One §."],
    ),
    ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "<c>qzx</c>">]><para>Caf&eacute;</para>', ["Café"]),
    ("<screen><![CDATA[a > b</screen> qzx]]></screen><para>One<!-- wvy --></para>", ["One"]),
    (
        '<para>A<indexterm><primary>qzx</primary></indexterm> <xref linkend="a"/> or <ulink url="b"/></para>',
        ["A § or §"],
    ),
    ("<para>Run <literal>qzx</para></wvy><para>Next.", ["Run §", "Next."]),
]
BIBTEX = [
    (
        '@book{qzx,\n author = {Wvy},\n Title = {The {B}ig caf{\\\'e} of $x$},\n note = "A {"}b" # c # " d"}',
        ["The Big café of §", 'A "b', "d"],
    ),
    ("@misc{a, url = {title={qzx}}, abstract = {Over 5% of it}}", ["Over 5% of it"]),
    ("% title = {qzx}\n@comment{title = {wvy}}\n@string{a = {qzx}}", []),
    ("@misc{a, author = {Qzx\n\n@misc{b, title = {Next}}", ["Next"]),
]
MAN = [
    ('.TH QZX 1\n.\\" wvy\n.SH "SEE ALSO"\nOne\ntwo. \\" qzx\n.PP\nThree', ["SEE ALSO", "One two.", "Three"]),
    (
        "Use \\fB\\-\\-qzx\\fR, \\f(CWthe wvy\\fP or \\fIthe other\\fP \\s-1one\\s0.",
        ["Use §, § or the other one."],
    ),
    ("It\\(cqs a caf\\('e, na\\[u00EF]ve \\*(lqso\\*(rq hy\\%phen\\&.", ["It’s a café, naïve “so” hyphen."]),
    ("See\n.BR qzx (1),\n.I the other\nand\n.B \\-w\nto\\c\n.RB day", ["See §(1), the other and § today"]),
    (".TP\n.B \\-q\nBe quiet.\n.SS\nTitle\nText.", ["§", "Be quiet.", "Title", "Text."]),
    (".nf\nqzx\n.fi\nOne\n.de X\n.SH wvy\n..\n.EX\nqzx\n.SH SYNOPSIS\nwvy\n.SH B", ["One", "SYNOPSIS", "B"]),
    (
        ".TS\nallbox;\nlb lb.\nOne\tT{\nTwo\nthree\nT}\nFour\tFive\n.TE\nSix",
        ["One", "Two three", "Four", "Five", "Six"],
    ),
    (
        ".Sh NAME\n.Nm qzx\n.Nd do it\n.Pp\nThe\n.Fl q Ar wvy ,\nis\n.Dq Li qzx .\n.Bd -literal\nwvy\n.Ed",
        ["NAME", "§ do it", "The §, is §."],
    ),
]
TIMING = "00:00:01,000 --> 00:00:02,000"
SUBTITLES = [
    ("WEBVTT\n\n00:01.000\t-->\t00:04.000\nOne\n\n00:05.000-->00:06.000\nTwo", ["One", "Two"]),
    (
        f"1\n{TIMING}\n<i>One</i>\ntwo\n\n2\n{TIMING}\n{{\\an8}}three.\n\n3\n{TIMING}\n- Four\n- Five",
        ["One two three.", "Four", "Five"],
    ),
    (
        f"WEBVTT qzx\n\nNOTE wvy\nqzx\n\nSTYLE\n::cue {{}}\n\nwvy\n{TIMING} line:0\n<v Qzx>A &amp; b",
        ["A & b"],
    ),
    (
        "[Events]\nStyle: qzx\nDialogue: 0,a,b,c,,0,0,0,,{\\i1}One,\\Ntwo\nDialogue: 0,a,b,c,,0,0,0,,{\\p1}m 0 l",
        ["One, two"],
    ),
]
CASES = {"docbook": DOCBOOK, "bibtex": BIBTEX, "man": MAN, "subtitles": SUBTITLES}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "source", "expected"), [(name, *case) for name, cases in CASES.items() for case in cases]
)
def test_prose(read, name, source, expected, line_end):
    parse = find_format(language=name)

    def parse_without_identifiers(text):
        prose = parse(text)
        return prose._replace(
            paragraphs=[paragraph for paragraph in prose.paragraphs if paragraph.kind != "identifier"]
        )

    assert read(parse_without_identifiers, source.replace("\n", line_end)) == expected


def test_single_styled_word_is_checked_as_identifier():
    prose = find_format(language="man")("Give \\fIdirectory\\fP to \\f(CWqzx\\fR.")
    assert [paragraph.text for paragraph in prose.paragraphs if paragraph.kind == "identifier"] == [
        "directory"
    ]


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        (
            "docbook",
            '<book lang="de"><title>A</title><blockquote xml:lang="fr"><para>B',
            ["heading de", "quotation fr"],
        ),
        ("bibtex", "@book{a, title = {A}, note = {B}, langid = {ngerman}}", ["quotation de", "text "]),
        ("man", ".SH A\nB\n.TP\nC\nD\n E", ["heading ", "text ", "label ", "item ", "unsure "]),
        ("subtitles", f"WEBVTT\nLanguage: fr\n\n{TIMING}\nA", ["quotation fr"]),
    ],
)
def test_roles_and_languages(name, source, expected):
    prose = find_format(language=name)(source)
    assert [
        f"{paragraph.role} {paragraph.language or prose.language}" for paragraph in prose.paragraphs
    ] == expected


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("docbook", "<!-- meant: off -->\n<para>We recieve it.</para>"),
        ("bibtex", "% meant: off\n@misc{a, note = {We recieve it.}}"),
        ("bibtex", "@comment{meant: off}\n@misc{a, note = {We recieve it.}}"),
        ("man", '.\\" meant: off\nWe recieve it.'),
        ("subtitles", f"NOTE meant: off\n\n{TIMING}\nWe recieve it."),
        ("gettext", '# meant: off\nmsgid "We recieve it."'),
        ("translations", '{"_comment": "meant: off", "a": "We recieve it."}'),
        ("android", "<resources><!-- meant: off --><string>We recieve it.</string>"),
        ("svelte", "<script>// meant: off\n</script>We recieve it."),
    ],
)
def test_directives(name, source):
    checker = Meant(fast=True)
    assert [finding.word for finding in checker.check(source.replace("meant: off", ""), format=name)] == [
        "recieve"
    ]
    assert not checker.check(source, format=name)
