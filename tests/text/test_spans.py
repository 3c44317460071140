from hypothesis import given
from hypothesis import strategies as st

from meant.text import SpanSet

SPAN = st.tuples(st.integers(0, 30), st.integers(1, 6)).map(lambda pair: (pair[0], sum(pair)))


@given(st.lists(SPAN), SPAN)
def test_spans_act_as_the_set_of_their_offsets(input_spans, query):
    spans, offsets = SpanSet(input_spans), {offset for span in input_spans for offset in range(*span)}
    intersection = offsets & set(range(*query))
    assert (query[0] in spans) == (query[0] in offsets)
    assert spans.overlaps(*query) == bool(intersection)
    assert {offset for part in spans.get_intersection(*query) for offset in range(*part)} == intersection
