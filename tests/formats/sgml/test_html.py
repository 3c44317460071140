import pytest

from meant.formats.markdown import commonmark
from meant.formats.registry import find_format
from meant.formats.sgml import html


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "<!DOCTYPE html><title>One</title><p>T<b>w</b>o\nthree<br>four<li>Five",
            ["One", "Two three four", "Five"],
        ),
        ("Caf&eacute; isn&rsquo;t &#x41;&nbsp;b &nosuch; a < b", ["Café isn’t A b § a < b"]),
        ("Run <code>a <code>b</code> c</code> now<sup>1</sup>.", ["Run § now."]),
        ("<script>a<b; '</p>'</SCRIPT><style>p{}</style><pre>x<b>y</b></pre>Text", ["Text"]),
        (
            '<a href="a>b" class=c title="The tip">One</a> <img alt=\'A cat\'> two',
            ["The tip", "One two", "A cat"],
        ),
        ('<meta name="description" content="A page"><meta name="viewport" content="qzx">', ["A page"]),
        ('<p translate="no">qzx <b>wvy</b></p>A <span spellcheck="false">qzx</span> b', ["A § b"]),
        ("Hello {{ usr.nme }} and <?php echo $x; ?><!-- qzx -->.", ["Hello § and §."]),
        ("<a>Home</a><a>About</a>", ["Home About"]),
        ('One <a href="never closed', ["One"]),
        ('<ul><li translate="no">qzx<p>wvy<li>One</ul><p translate=no>qzx<p>Two', ["One", "Two"]),
        ("<table><tr><td spellcheck=false>qzx<td>One<tr translate=no><td>qzx<tr><td>Two", ["One", "Two"]),
        ("<p>Run <code>qzx</p><p>One <code>wvy</code> two.", ["Run §", "One § two."]),
        ("Run <kbd>qzx <b>wvy\n<div>One</div>Two<pre>qzx\n<h2>Three", ["Run §", "One", "Two", "Three"]),
        ("<code><div>qzx</div></code><pre><p>wvy</p></pre>One", ["§", "One"]),
        ("One <svg><path/><text>qzx</text></svg> two <svg><g>wvy<p>Three", ["One two", "Three"]),
        ('<script src="a"/><textarea/><i translate="no"/>One', ["§One"]),
        ("<td>One</td><td>Two</td><template><p>Three<code>x</code></template>", ["One", "Two", "Three§"]),
        ("<script>{{</script>One<script>}}</script>Two <code>{{</code> or }}", ["One", "Two § or }}"]),
        ("A ${ a > qzx }, #{wvy}, %(qzx)s, {0}, @Model.Qzx and $wvy.", ["A §, §, §, §, § and §."]),
        ("@if (qzx(a) <wvy) { One } {# qzx #}<#if wvy>Two</#if> to a@b.c", ["One }", "Two", "to a@b.c"]),
        ("{% if qzx %}One{% endif %} entr{% if wvy %}ies {% url 'a' %}", ["One", "entr§ies §"]),
        ("<% never closed <p>One", ["<% never closed", "One"]),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_prose(read, source, expected, line_end):
    assert read(html.parse, source.replace("\n", line_end)) == expected


def test_roles():
    page = """<h1>A</h1><p>B<ul><li><p>C</ul><table><tr><th>D<td>E</table><blockquote><ul><li>F</ul></blockquote>
    <button title="G">H</button><div>var a = b;</div>"""
    roles = "heading text item label cell quotation label label unsure"
    assert " ".join(paragraph.role for paragraph in html.parse(page).paragraphs) == roles


def test_languages():
    prose = html.parse('<html lang="de"><p>Eins <i lang="fr">un</i> zwei<div lang="es"><p>Uno</div><p>Drei')
    actual = [(paragraph.text, paragraph.language) for paragraph in prose.paragraphs]
    assert actual == [("Eins \ufffc zwei", ""), ("un", "fr"), ("Uno", "es"), ("Drei", "")]
    assert prose.language == "de"
    assert html.parse('<html lang="{{ language }}">').language == ""


@pytest.mark.parametrize("parse", [html.parse, commonmark.parse])
def test_inline_quotation_is_protected(parse):
    source = "One <q>two</q> three."
    ((start, end),) = parse(source).paragraphs[0].protected_spans
    assert source[start:end] in ("two", "<q>two</q>")


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        (
            "vue",
            '<template><p v-if="a > qzx">One {{ a <b }}</p></template>\n<script lang="ts">// Two now.\n'
            'f("It is three.")</script><style>/* qzx */</style><i18n>{"a": {"qzx": 1}}</i18n>',
            ["One §", "Two now.", "It is three."],
        ),
        ("vue", '<template lang="pug">\np qzx\n</template>\n<script>// One two.</script>', ["One two."]),
        (
            "svelte",
            "<script>f({}) // One two.\n</script>{#each qzx as wvy}<a on:click={() => f('}')}>It's {a < b}"
            "</a>{:else}Three{/each}{a ? 'It is four.' : ''}<Icon/>",
            ["One two.", "It's §", "Three", "§", "It is four."],
        ),
        ("svelte", "<p>One {</p><p>Two {qzx}</p>", ["One {", "Two §"]),
        (
            "astro",
            "---\n// One two.\nf(a <b)\n---\n<ul>{a.map(() => <li>It's the {qzx} item</li>)}</ul>Three",
            ["One two.", "§", "It's the § item", "Three"],
        ),
        ("astro", '<script type="application/ld+json">{"a": "It is the qzx"}</script>', []),
    ],
)
def test_components(read, name, source, expected):
    assert read(find_format(language=name), source) == expected


def test_fix_in_component_is_escaped_for_its_context():
    prose = find_format(language="svelte")("<script>let total = 'It is one.'</script><a title='Two'>Three")
    assert "total" in prose.identifiers[0]
    fixes = [paragraph.escape("it's") for paragraph in prose.paragraphs if paragraph.kind != "identifier"]
    assert fixes == ["it\\'s", "it&#x27;s", "it's"]
