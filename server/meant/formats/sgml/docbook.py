"""DocBook."""

from collections.abc import Iterator

from meant.formats.prose import Prose, ProseBuilder, Role
from meant.formats.sgml import xml
from meant.formats.sgml.elements import ElementContext, ElementSchema, add_elements, split_names
from meant.formats.sgml.tags import Token

_ROLES: dict[Role, str] = {
    "heading": "title subtitle titleabbrev bridgehead",
    "item": "listitem step member callout",
    "cell": "entry td",
    "label": "term th caption",
    "quotation": "blockquote epigraph bibliography legalnotice",
}
_PROTECTED = split_names("""
    emphasis link ulink olink quote citetitle foreignphrase wordasword firstterm glossterm guilabel guibutton
    guimenu guisubmenu guimenuitem""")
_SILENT = split_names("indexterm anchor remark subscript superscript footnoteref co beginpage")
_DOCBOOK = ElementSchema(
    inline=_PROTECTED | _SILENT | split_names("phrase accel"),
    opaque=split_names("""
        literal code command option parameter replaceable filename varname function classname methodname
        interfacename exceptionname structname structfield type constant symbol token property returnvalue
        errorcode errorname errortext envar systemitem userinput computeroutput prompt markup tag sgmltag uri
        email package application database hardware productname trademark abbrev acronym keycap keycode keysym
        keycombo mousebutton shortcut menuchoice optional xref citation biblioref citerefentry inlineequation
        inlinemediaobject inlinegraphic mathphrase personname firstname surname othername orgname"""),
    hidden=_SILENT
    | split_names("""
        programlisting screen literallayout synopsis cmdsynopsis funcsynopsis classsynopsis methodsynopsis
        fieldsynopsis constructorsynopsis equation informalequation address author editor othercredit
        authorinitials copyright refmeta refname keywordset imageobject productionset attribution"""),
    protected=_PROTECTED,
    roles={name: role for role, elements in _ROLES.items() for name in elements.split()},
    attributes={},
)


def _iter_with_context(masked: str) -> Iterator[tuple[Token, ElementContext]]:
    contexts = [ElementContext()]
    for token, parents in xml.walk_elements(masked):
        del contexts[len(parents) + 1 :]
        # A link without text renders as the title or URL of its target.
        is_bare_link = token.kind == "empty" and token.name.endswith("link")
        yield token._replace(name="xref") if is_bare_link else token, contexts[-1]
        if token.kind == "start":
            contexts.append(_DOCBOOK.get_child_context(masked, token, contexts[-1]))


def parse(text: str) -> Prose:
    builder, masked = ProseBuilder(text), xml.mask_source(text)
    add_elements(builder, _DOCBOOK, masked, _iter_with_context(masked))
    return builder.build()
