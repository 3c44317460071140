import pytest

from meant.formats.sgml.opaque_content import iter_opaque_content
from meant.text import SpanSet


@pytest.mark.parametrize(
    "source",
    [
        "{% blocktrans with a=b %}<p>KEY</p>{% plural %}KEY{% endblocktrans %} TEXT",
        "{% block a %}TEXT {%- trans count=1 -%}KEY{%- endtrans %}{% trans 'a' %} TEXT{% endblock %}",
        "{{#if a}}TEXT {{#t}}KEY{{/t}}{{/if}} {{< i18n >}}KEY{{< /i18n >}} {{% x %}}KEY{{% /x %}} TEXT",
        "{t}KEY{/t} TEXT @lang KEY @endlang TEXT",
        '<div i18n="a > b"><div>KEY</div>KEY</div><div title="i18n t">TEXT</div>',
        "<p v-translate>KEY</p><p translate>KEY</p><p data-i18n>KEY</p><p [translate]>KEY</p><p>TEXT</p>",
        "<ul><li i18n>KEY<li i18n>KEY</ul>\n\nTEXT",
        "<translate>KEY</translate> TEXT <x-card>KEY</x-card> <P>TEXT</P> <Button>KEY</Button>",
        "<Trans a={() => b > 1}>\n\nKEY <Trans/>\n\n</Trans>\n\nTEXT <Icon /> TEXT <Icon>KEY</Icon>",
        "Give <username> a Vec<T> and TEXT.",
    ],
)
def test_keys_and_component_children_are_opaque(source):
    spans = SpanSet(iter_opaque_content(source))
    for offset in range(len(source)):
        if source.startswith(("KEY", "TEXT"), offset):
            assert (offset in spans) == source.startswith("KEY", offset), source[: offset + 4]
