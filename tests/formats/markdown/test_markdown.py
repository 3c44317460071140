import pytest

from meant.formats.markdown import commonmark, mdx, quarto

MARKDOWN = [
    ("# A *b* c\n\nOne **t**wo ~~three~~\nfour.  \nFive", ["A b c", "One two three four. Five"]),
    (
        "Title\n=====\n\n> One\n> two\nthree\n\n- a\n  b\n- [x] c\n  1. d",
        ["Title", "One two three", "a b", "c", "d"],
    ),
    ("Run `x y` or $a_b$ now.\n\n```py\ncode\n```\n\n    more\n\n$$\nx\n$$", ["Run § or § now.", "§"]),
    ("Returns {strng|undef} or {@link qzx} [a](b)[c](d)", ["Returns § or § a c"]),
    ("Give <username> a Vec<T> now.", ["Give § a Vec§ now."]),
    ("By [qzx](https://a.b/qzx) in [part](https://a.b/counterpart).", ["By § in part."]),
    ("Basic ($5) is **less** than Pro (US$10), or $2x$.", ["Basic ($5) is less than Pro (US$10), or §."]),
    (
        "It is 5$, not 10$. Set $HOME/a and b:$PATH to $n$th.",
        ["It is 5$, not 10$. Set $HOME/a and b:$PATH to §th."],
    ),
    ("It is $5 or $10.", ["It is $5 or $10."]),
    ("| a | b `c` |\n|--|--|\n| d | e |", ["a", "b §", "d", "e"]),
    ('See [the docs](http://x.y "t") or [this][ref], <http://x.y>.', ["See the docs or this, §."]),
    ("[ref]: http://x.y 'title'\n\nSee [ref] and [my notes].", ["See § and §.", "my notes"]),
    ("Read [it](./old notez/finl draft.md) or [it]({{ site.url }}/a).", ["Read it or it."]),
    ("[![Build status](a.svg)](b) Text", ["Build status", "Text"]),
    ("A[^1] b[^gone].\n\n[^1]: The note.\n\n    More of it.", ["A b.", "The note.", "More of it."]),
    ("Caf&eacute; isn&#39;t \\*x\\* &amp; 🚀 naïve **é**s", ["Café isn't *x* & 🚀 naïve és"]),
    ("a\0b \ud83d c", ["a\0b \ud83d c"]),
    ("---\nslug: qzx\ntitle: A day\ntags: [a]\n---\nBody", ["A day", "Body"]),
    ("---\ntitle: 'It''s \"so\"'\nsummary: >\n  One\n  two\n---\n", ['It\'s "so"', "One two"]),
    ('+++\nslug = "q"\ntitle = "A \\"b\\"\\nc"\n+++\nBody', ['A "b" c', "Body"]),
    ("One\n\n---\nTwo\n---\nThree", ["One", "Two", "Three"]),
    ("Press <kbd>Ctrl</kbd> <b>now</b><br>or <!-- not this -->never", ["Press § now or never"]),
    ('<p class="hdrbx">Some `code`\ntext.</p>\n\n<pre>\na\n\nb\n</pre>', ["Some § text."]),
    ('> <div\n> class="x">One\n> two</div>', ["One two"]),
    ("An open <code>tag\n\nends with its paragraph.", ["An open §", "ends with its paragraph."]),
    (":::tip\nSave it.\n:::\n\n> [!NOTE]\n> Mind it.", ["Save it.", "Mind it."]),
    ('!!! note "A title"\n    The body.\n\n    More.\n\n        code', ['A title"', "The body.", "More."]),
    ('=== "Linux"\n\n    The body.', ["The body."]),
    ("```{note}\nThe body.\n```\n\nSee {ref}`x`.", ["The body.", "See §."]),
    ("# Title {#an-id .cls}\n\nUse {{ site.nm }} :tada: or [[Wiki pge]].", ["Title", "Use § or §."]),
    ("Keep a copy. ^qzx-1", ["Keep a copy."]),
    ("An open $ or $$ sign\n\nends with its paragraph.", ["An open $ or §", "ends with its paragraph."]),
    ("{% highlight c %}\nint x;\n\nint y;\n{% endhighlight %}\nText", ["Text"]),
]

MDX = [
    ("import {A} from 'a'\nexport const b = {\n\n  c: 1}\n\nText", ["Text"]),
    ("An open <code>tag\n\nends here, <code>x</code> too.", ["An open §", "ends here, § too."]),
    ("An open {f(brace\n\nThat is all of it.", ["An open §", "That is all of it."]),
    ("import duties are high", ["import duties are high"]),
    (
        '<Tabs a={() => x > 1}\n  b="c">\n  <Tab>\n    One *two*\n    three.\n  </Tab>\n</Tabs>',
        ["One two three."],
    ),
    ("Say {props.nme} <B>now</B>{/* not this */} <Icon /> or `<x> {y}`.", ["Say § now § or §."]),
    ("<Note>\n    ```js\n    a <b> {\n\n    ```\n</Note>\n\nText <code>zz</code>", ["Text §"]),
    (
        "---\ntitle: A day\nslug: qzx\n---\n\n## Title {#id}\n\n<td>a</td><td>b</td>",
        ["A day", "Title", "a", "b"],
    ),
]

QUARTO = [
    ("```{r}\n#| label: qzx\nx <- 1\n```\n\nIt is `r x` [@smth; @jns, p. 3].", ["It is § §."]),
    ("::: {.callout-note}\nSee @fig-plt and {{< var nme >}}.\n:::", ["See § and §."]),
    ("A [word]{.smallcaps} and \\ref{qzx}.\n\n\\begin{align}\nqzx\n\\end{align}", ["A § and §.", "§"]),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("parse", "source", "expected"),
    [
        *((commonmark.parse, *case) for case in MARKDOWN),
        *((mdx.parse, *case) for case in MDX),
        *((quarto.parse, *case) for case in QUARTO),
    ],
    ids=lambda value: ascii(value[:30]) if isinstance(value, str) else "",
)
def test_prose(read, parse, source, expected, line_end):
    assert read(parse, source.replace("\n", line_end)) == expected


def test_roles():
    source = "# A\n\nB ![c](d)\n\n- e\n\n> - f\n>\n> # g\n\n| h |\n|-|\n| i |\n\nJ"
    assert [(paragraph.text.strip(), paragraph.role) for paragraph in mdx.parse(source).paragraphs] == [
        *(("A", "heading"), ("B", "text"), ("c", "label"), ("e", "item")),
        *(("f", "quotation"), ("g", "quotation"), ("h", "label"), ("i", "cell"), ("J", "text")),
    ]


@pytest.mark.parametrize("parse", [commonmark.parse, mdx.parse, quarto.parse])
@pytest.mark.parametrize(
    ("front_matter", "language"),
    [
        ("---\r\nlang: de-CH\r\n---\r\n", "de-CH"),
        ('+++\nlanguage = "fr"\n+++\n', "fr"),
        ("---\nlanguage: rust\n---\n", ""),
    ],
)
def test_front_matter_declares_the_language(parse, front_matter, language):
    assert parse(front_matter + "Text").language == language


def test_definition_with_empty_target_is_a_comment():
    source = '[//]: # (one)\n\n[comment]: <> "two"\n\n[a]: b.md "no"\n\n```\n[//]: # (no)\n```'
    assert [source[start:end] for start, end in commonmark.parse(source).comments] == ["one", "two"]
