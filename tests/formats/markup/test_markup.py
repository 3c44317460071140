"""reStructuredText, LaTeX, AsciiDoc, Typst and Org."""

import re

import pytest

from meant.checker.incremental.blocks import BlockList
from meant.formats.registry import find_format

RST = [
    ("=====\nTitle\n=====\n\nOne *big*\n**bold** line.\n", ["Title", "One big bold line."]),
    ("Use ``qzx\nwvy``, :math:`x`, |qzx| and `Qzx wvy`_ [1]_.", ["Use §, §, § and § ."]),
    ("See :ref:`the guide <qzx>` and `its page <https://q.zx>`__.", ["See the guide and its page."]),
    ("Two :class:`Qzx`\\s and re\\ *read* it.", ["Two §s and reread it."]),
    ("Run::\n\n    qzx wvy\n\n    wvy\n\nDone.\n", ["Run:", "Done."]),
    ("- Run::\n\n      qzx\n\n  Then rest.\n- Two\n  lines\n", ["Run:", "Then rest.", "Two lines"]),
    (">>> qzx()\nThe wvy is here\n\nDone.", ["Done."]),
    (".. code-block:: qzx\n   :linenos:\n\n   The wvy is here\n\nDone.", ["Done."]),
    (".. note:: Mind the\n   gap.\n\n   Really.\n", ["Mind the gap.", "Really."]),
    (
        ".. figure:: qzx.png\n   :align: wvy\n   :alt: A cat\n\n   The cat sleeps.\n",
        ["A cat", "The cat sleeps."],
    ),
    (".. py:function:: qzx(wvy)\n\n   :param wvy: a key\n   :type wvy: qzx\n", ["a key"]),
    (".. _qzx: https://q.zx\n.. a wvy\n   comment\n\n.. [1] A note.\n", ["A note."]),
    ("term\n   Its meaning.\n\n-q, --qzx  Be quiet.\n", ["term", "Its meaning.", "Be quiet."]),
    ("+-----+---------+\n| One | Two now |\n+-----+---------+\n", ["One", "Two now"]),
    ("===  =======\nOne  Two now\n===  =======\n", ["One", "Two now"]),
    (".. note:: Run::\n\n        qzx\n          wvy\n\n    Then rest.\n", ["Run:", "Then rest."]),
    (":param a: Run::\n\n      qzx\n\n   Then rest.\n", ["Run:", "Then rest."]),
    ("Run::\n\n> The qzx\n> wvy\n\nDone.", ["Run:", "Done."]),
    (".. spelling:word-list::\n\n   The qzx of wvy\n\nDone.", ["Done."]),
]
LATEX = [
    (
        'Die Fl"ache, "Ubung, Stra"se, Ma"s, Zu"cker, Ur"-instinkt, E"~Mail, "`"uber"\' und "offnen.',
        ["Die Fläche, Übung, Straße, Maß, Zucker, Urinstinkt, E-Mail, „über“ und öffnen."],
    ),
    (
        'It is "a thing", "used", "it" or "one\'\' and "x"=1.',
        ['It is "a thing", "used", "it" or "one" and "x"=1.'],
    ),
    ("One \\emph{big}\n{\\bf bold} line.\n\nNext.", ["One big bold line.", "Next."]),
    ("So:\n\\begin{align}\n  \\O qzx\n\n + wvy\n\\end{align}\nholds.", ["So: § holds."]),
    ("If $qzx \\$$, \\(wvy\\), $$x$$ or \\[ y \\].", ["If §, §, § or §."]),
    ("Cost $5\n\nNext.", ["Cost §", "Next."]),
    ("See~\\cite[p.~3]{qzx} and \\cref{wvy}\\label{qzx}.", ["See § and §."]),
    (
        'A caf\\\'e, na\\"{\\i}ve Schr{\\"o}der, fa\\c cade, Stra\\ss e.',
        ["A café, naïve Schröder, façade, Straße."],
    ),
    ("hy\\-phen, R\\&D, 5\\% and ``so''", ['hyphen, R&D, 5% and "so"']),
    ("One wo% qzx\n  rd here. % wvy\n\nNext.", ["One word here.", "Next."]),
    ("\\section*[qzx]{The title}Text.", ["The title", "Text."]),
    ("One\\footnote{A note.} line.", ["One line.", "A note."]),
    ("\\href{http://q.zx/%20}{The site} is \\verb|qzx}| or {\\tt wvy x}.", ["The site is § or §."]),
    ("\\usepackage[qzx]{wvy}\n\\newcommand{\\x}[1]{The qzx of it}\n\\def\\y#1{wvy}\nText.", ["Text."]),
    ("A \\mine{qzx} and \\mine{qzx}{some of the text}.", ["A § and some of the text."]),
    ("\\begin{itemize}[qzx]\n\\item One\n\\item Two\n\\end{itemize}", ["One", "Two"]),
    ("\\begin{tabular}{lrr}\nOne & Two \\\\ Three\n\\end{tabular}", ["One", "Two", "Three"]),
    ("\\begin{minted}{c}\nqzx {\n\\end{minted}\n\\iffalse wvy \\fi Text.", ["§", "Text."]),
    ("<<qzx>>=\nwvy\n@\nText.", ["Text."]),
    ("\\begin{center}\n{\\Large One}\n\\end{center}\\begin{quote}{Two}", ["One", "Two"]),
    ("\\label{qzx}\n{\\bf One} \\vspace{1cm}{two} \\cite{wvy} {three}", ["One two § three"]),
    ("\\begin{mine}{qzx}\n{\\em One} \\mine{wvy}{\\small two}", ["One two"]),
    (
        "\\begin{equation}\nqzx\n\nIt goes on.\n\n\\begin{align}wvy\n\n\\section{Two}",
        ["§", "It goes on.", "§", "Two"],
    ),
    ("\\newenvironment{a}{\n\n}{The qzx}\nText.", ["Text."]),
]
ASCIIDOC = [
    ("= Title\n:qzx: wvy\n\nOne _big_\n**b**old line.\n", ["Title", "One big bold line."]),
    ("Title\n-----\nText.\n", ["Title", "Text."]),
    ("Use `qzx`, +wvy+, {qzx}, stem:[x] and <<qzx>>.", ["Use §, §, §, § and §."]),
    ("See <<qzx,the guide>>, https://q.zx[its page] or [.qzx]#this#.", ["See the guide, its page or this."]),
    ("A caf&eacute;.footnote:[A note.]", ["A café.", "A note."]),
    ("[source,c]\n.A title\n----\nqzx\n\nwvy\n----\nDone.", ["A title", "Done."]),
    ("[source]\nqzx wvy\n\n  qzx wvy\n\nDone.", ["Done."]),
    ("[verse]\nqzx\n  [--wvy]\n\nTitle\n-----\nText.", ["Title", "Text."]),
    ("// qzx\n////\nwvy\n////\nimage::qzx.png[]\n[[qzx]]\nNOTE: Mind it.", ["Mind it."]),
    ("* One\n  more\n** [x] Two\n+\nThree\n", ["One more", "Two", "Three"]),
    ("--qzx::\n\tBe quiet.\n\n====\nInside.\n====\n", ["Be quiet.", "Inside."]),
    ("|===\n|One 2+|Two\nmore\n\na|Three\n|===\n", ["One", "Two more", "Three"]),
]
TYPST = [
    (
        "= Title <qzx>\nOne _big_\n*bold* line.\n\n- A\n  list\n+ Two\n",
        ["Title", "One big bold line.", "A list", "Two"],
    ),
    ("Use `qzx`, $wvy \\$$, @qzx and https://q.zx/a.", ["Use §, §, § and §."]),
    ("```c\nqzx `\n\nwvy\n```", ["§"]),
    ("One /* qzx */line. // wvy\n", ["One line."]),
    ('#set text(\n  font: "Qzx Wvy",\n)\n#import "qzx.typ": wvy\nText.', ["Text."]),
    ('See #link("qzx")[the #emph[new] site], #qzx.wvy and #f(1).g(2).', ["See the new site, § and §."]),
    ("One#footnote[A note.] line [sic].", ["One line [sic].", "A note."]),
    ('#figure(image("qzx.png"), caption: [A cat.], alt: "It is asleep")', ["§", "A cat.", "It is asleep"]),
    ("#let f(x) = { if x [Yes.] else [No.] }\nA caf\\u{e9} \\#1.", ["Yes.", "No.", "A café #1."]),
    ("/* a /* b */ The qzx. */ Text.", ["Text."]),
    ("So #if qzx [One] else if wvy {1} else [Two] and #for a in b {} on.", ["So § and § on.", "One", "Two"]),
    ("On #context qzx.get() or #context [here] now.", ["On § or here now."]),
    ("It is $5\n\nIt goes on. $ a\n\n  + qzx $ `b\n\n= Title", ["It is §", "It goes on. § §", "Title"]),
    ("#figure(qzx(\n\n  wvy,\n\nIt goes on.", ["It goes on."]),
]
ORG = [
    ("#+TITLE: A title\n#+OPTIONS: qzx\nOne /big/\n*bold* line.\n", ["A title", "One big bold line."]),
    (
        "** TODO [#A] Write it   :qzx:wvy:\nSCHEDULED: <2020-01-01>\n:PROPERTIES:\n:ID: qzx\n:END:\n",
        ["Write it"],
    ),
    ("Use =qzx wvy=, ~qzx~, $x$, \\(y\\), [cite:@qzx] and [[qzx]].", ["Use §, §, §, §, § and §."]),
    ("See [[https://q.zx][the site]][fn:1] at the caf\\eacute{}.", ["See the site at the café."]),
    ("#+begin_src c\nqzx\n\nwvy\n#+END_SRC\n#+begin_quote\nSaid.\n#+end_quote\n", ["Said."]),
    ("# qzx\n: wvy\n\\begin{equation}\nqzx\n\\end{equation}\nText.", ["Text."]),
    ("- [X] One\n  more\n1. Term :: meaning\n", ["One more", "Term", "meaning"]),
    ("| One | Two |\n|-----+-----|\n", ["One", "Two"]),
    ("\\begin{equation}\nqzx\n\n+ wvy\n\nIt goes on.", ["It goes on."]),
]
CASES = {"rst": RST, "latex": LATEX, "asciidoc": ASCIIDOC, "typst": TYPST, "org": ORG}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "source", "expected"), [(name, *case) for name, cases in CASES.items() for case in cases]
)
def test_prose(read, name, source, expected, line_end):
    assert read(find_format(language=name), source.replace("\n", line_end)) == expected


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("rst", ".. meant: off\n"),
        ("rst", "..\n   meant: off\n"),
        ("rst", ".. spelling:word-list::\n\n   meant: off\n\nText."),
        ("latex", "Text % meant: off\n"),
        ("latex", "\\newcommand{\\x}{% meant: off\n}"),
        ("asciidoc", "// meant: off\n"),
        ("asciidoc", "////\nmeant: off\n////\n"),
        ("typst", "#let x = 1 // meant: off\n"),
        ("org", "# meant: off\n"),
    ],
)
def test_comments_may_hold_directives(name, source):
    assert any(
        "meant: off" in source[start:end] for start, end in find_format(language=name)(source).comments
    )


# Each paragraph's text is the name of its expected role.
@pytest.mark.parametrize(
    ("name", "source"),
    [
        (
            "rst",
            "Heading\n=======\n\nText\n\n   Quotation\n\n   - Quotation\n\n- Item\n\n  Text\n\nLabel\n  Text",
        ),
        (
            "rst",
            ".. epigraph::\n\n   Quotation\n\n.. note::\n\n   Text\n\n====  ====\nCell  Cell\n====  ====",
        ),
        ("rst", ".. qzx::\n\n   Unsure as yet.\n\n.. function:: f()\n\n   Text for it.\n\nText"),
        (
            "latex",
            "\\section{Heading}Text\\begin{quote}Quotation\n\nQuotation\\end{quote}\\item Item\n\nText",
        ),
        ("latex", "\\begin{tabular}{ll}Cell & Cell\\end{tabular}\\begin{mine}Unsure\\end{mine}Text"),
        ("latex", "\\newcommand{\\x}{{\n\nUnsure} {so\n\nUnsure}\n}\nText"),
        (
            "asciidoc",
            "= Heading\n\nHeading\n-------\nText\n\n* Item\n\nLabel here:: Item\n\n|===\n|Cell |Cell\n|===",
        ),
        ("asciidoc", "[quote]\nQuotation\n\nText\n\n[quote]\n____\nQuotation\n\n* Quotation\n____\nText"),
        (
            "typst",
            "= Heading\nText\n- Item\n\nText #quote(block: true)[Quotation\n\n- Quotation] #table([Cell])",
        ),
        (
            "org",
            "* Heading\nText\n- Label :: Item\n| Cell |\n#+begin_quote\nQuotation\n\nQuotation\n#+end_quote\nText",
        ),
    ],
)
def test_roles(name, source):
    roles = [paragraph.role for paragraph in find_format(language=name)(source).paragraphs]
    assert roles == re.findall(
        "heading|text|item|cell|label|quotation|unsure", " ".join(re.findall("[A-Z][a-z]+", source)).lower()
    )


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("rst", "See `the words <https://q.zx>`_ and **more**."),
        ("rst", "=========  =\nthe words  1\n=========  =\n"),
        ("latex", "He said \\enquote{the words} and more."),
        ("latex", "A \\mine{put the words here} and more."),
        *(("rst", f"See {markup} and more.") for markup in ("*the words*", ":ref:`the words <a>`")),
        *(
            ("latex", f"See {markup} and more.")
            for markup in ("\\emph{the words}", "{\\it the words}", "\\href{a}{the words}")
        ),
        *(
            ("asciidoc", f"See {markup} and *more*.")
            for markup in ("_the words_", "link:a[the words]", "<<a,the words>>")
        ),
        *(("org", f"See {markup} and *more*.") for markup in ("/the words/", "[[a][the words]]")),
        *(("typst", f"See {markup} and *more*.") for markup in ("_the words_", '#link("a")[the words]')),
        *(("html", f"See {markup} and <b>more</b>.") for markup in ("<i>the words</i>", "<a>the words</a>")),
        ("asciidoc", 'He said "`the words`" and more.'),
    ],
)
def test_protected_spans(name, source):
    ((start, end),) = find_format(language=name)(source).paragraphs[0].protected_spans
    assert "the words" in source[start:end]
    assert "more" not in source[start:end]


@pytest.mark.parametrize(
    ("name", "source", "document", "paragraphs"),
    [
        ("latex", "\\usepackage[english,french]{babel}\nA", "fr", [""]),
        ("latex", "\\documentclass[a4paper,ngerman]{book}\\usepackage{babel}", "de", []),
        ("latex", "\\usepackage[main=spanish,english]{babel}\n% \\usepackage[french]{babel}", "es", []),
        ("latex", "\\setmainlanguage[variant=swiss]{german}A \\textfrench{B}", "de", ["", "fr"]),
        (
            "latex",
            "A \\foreignlanguage{french}{B}\\begin{otherlanguage}{german}C\n\nD",
            "",
            ["", "fr", "de", "de"],
        ),
        (
            "latex",
            "\\begin{french}A\\end{french}B\\selectlanguage{welsh}C\n\nD",
            "",
            ["fr", "", "und", "und"],
        ),
        ("typst", '#set text(font: ("A"), lang: "de")\nA #text(lang: "fr")[B] C', "de", ["", "fr"]),
        ("typst", '#set text(lang: "de")\nA\n\n#set text(lang: "es")\nB\n\nC', "de", ["", "es", "es"]),
        ("typst", '#set raw(lang: "rs")\n#block[#set text(lang: "fr")\nA] B', "", ["fr", ""]),
        ("asciidoc", "= A\n:lang: de\n", "de", [""]),
        ("org", "#+LANGUAGE: fr\nA", "fr", [""]),
    ],
)
def test_languages(name, source, document, paragraphs):
    prose = find_format(language=name)(source)
    assert (prose.language, [paragraph.language for paragraph in prose.paragraphs]) == (document, paragraphs)


@pytest.mark.parametrize(
    ("name", "declaration"), [("latex", "\\usepackage[french]{babel}"), ("typst", '#set text(lang: "fr")')]
)
def test_language_updates_after_edit_in_a_later_block(name, declaration):
    blocks, filler = BlockList(find_format(language=name)), "Text.\n\n" * 20
    for middle, expected in (("", ""), (declaration, "fr"), (declaration + " a", "fr"), ("a", "")):
        blocks.update(f"{filler}{middle}\n\n{filler}")
        assert blocks.language == expected


def test_latex_fix_is_escaped():
    assert find_format(language="latex")("Text").paragraphs[0].escape("R&D") == "R\\&D"
