"""The parts of English compounds that have more than one correct spelling."""


def _split_words(words: str) -> frozenset[str]:
    return frozenset(words.split())


PREFIXES = _split_words(
    """anti auto bi co counter cyber de e hyper inter intra meta micro mid mis multi non over post pre pseudo re
    semi sub super tri ultra un under"""
)
"""Written closed or with a hyphen: "email", "e-mail"."""

COMPOUND_HEADS = _split_words(
    """band bar base board book box breaker call card care case chain chart check code coded cycle date end field file
    flow force frame group guard hand holder keeper level life light line link list load log map mark maker making
    mask name note pack page path phone place point print room safe scale screen server set sheet shell shot site
    size space stamp state store stream string style suite system table term time tip top tree type ware width wide
    word work zone"""
)
"""The last parts of compounds that are written closed, with a hyphen or as two words: "runtime", "run time".

Particles are absent, since "set up" and "setup" are a verb and a noun.
"""

NOT_MODIFIERS = _split_words(
    """a all an and any are be by do each every for her his in is it its may my no not of off on one or other our out
    over same so some than that the their this those to under up was what which with your first second last long short
    full high low new old good right left real air black green hot foo"""
)
"""Before a head, these make a phrase that differs from the closed word: "some time", "on line", "a long time"."""

DISTINCT_WHEN_CLOSED = _split_words(
    """coop coops coed coax comic recover recovered recovers recovering recovery recreation resign resigned resigning
    resent resort resorted resorting reform reformed relay relayed relaying release released releasing remark remarked
    repair repaired repairing replace replaced repose repress represent represented reprove reserve reserved resolve
    resolved restore restored restoring research researched retire retired retreat return returned review reviewed
    recollect recount recounted redress refuse refund relive remember reside resource resume reverse rejoin recite
    record recorded react recall recede reclaim recoil retrace retail unionized unionised prefix preposition present
    preserve pretext predate designed detail delay"""
)
"""With a hyphen, each of these has another meaning: "re-sign" is not "resign"."""
