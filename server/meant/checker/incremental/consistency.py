"""Counts the spellings of each variant in a document, and finds the uses that are in a clear minority."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from meant_langmodel import VariantUse, has_inner_capital

Owner = TypeVar("Owner", bound=Hashable)

_MIN_COUNT = 2
_MIN_RATIO = 2
"""A document prefers a spelling that it uses at least `_MIN_COUNT` times, and this many times as often as another."""


class MinorityUse(NamedTuple):
    use: VariantUse
    style_count: int
    """The document's uses of this spelling."""
    preferred: str | None
    """The style that the document prefers, or None if it has no preference, so that the project decides."""
    preferred_count: int
    replacement: str
    """The preferred style with this use's inflection."""


class VariantCounter(Generic[Owner]):
    """An owner is a distinct paragraph, which has uses and may occur several times."""

    def __init__(self) -> None:
        self._uses: dict[Owner, tuple[VariantUse, ...]] = {}
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """By group, then by style."""
        self._owners: defaultdict[str, set[Owner]] = defaultdict(set)
        self._old_counts: dict[str, Counter[str]] = {}
        """The counts of each group that has changed since `pop_stale_owners`."""

    def add_owner(self, owner: Owner, uses: tuple[VariantUse, ...]) -> None:
        """Register `owner` with no occurrences."""
        if uses:
            self._uses[owner] = uses
            for use in uses:
                self._owners[use.variant.group].add(owner)

    def remove_owner(self, owner: Owner) -> None:
        """Unregister `owner`, which must have no occurrences left."""
        for group in {use.variant.group for use in self._uses.pop(owner, ())}:
            self._owners[group].remove(owner)
            if not self._owners[group]:
                del self._owners[group], self._counts[group]

    def add_occurrences(self, owner: Owner, delta: int) -> None:
        for _, _, (group, style, *_) in self._uses.get(owner, ()):
            counts = self._counts[group]
            if group not in self._old_counts:
                self._old_counts[group] = counts.copy()
            counts[style] += delta
            if not counts[style]:
                del counts[style]

    def has_uses(self, owner: Owner) -> bool:
        return owner in self._uses

    def pop_stale_owners(self) -> Iterable[Owner]:
        """Return the owners whose minority uses may have changed since the last call."""
        old_counts, self._old_counts = self._old_counts, {}
        return {
            owner
            for group, old in old_counts.items()
            if group in self._owners
            and (new := self._counts[group]) != old
            and not (_is_unanimous(old) and _is_unanimous(new))
            for owner in self._owners[group]
        }

    def iter_minority_uses(self, owner: Owner) -> Iterator[MinorityUse]:
        """Yield the uses in `owner` of each spelling that the document does not clearly prefer."""
        for use in self._uses.get(owner, ()):
            variant = use.variant
            counts = self._counts[variant.group]
            if _is_unanimous(counts):
                continue
            alternatives = variant.alternatives or [
                (style, style)
                for style in sorted(counts)
                if style != variant.style and has_inner_capital(style)
            ]
            rival, replacement = max(alternatives, key=lambda pair: counts[pair[0]], default=("", ""))
            if _is_preferred(counts[rival], counts[variant.style]):
                yield MinorityUse(use, counts[variant.style], rival, counts[rival], replacement)
            elif not _is_preferred(counts[variant.style], counts[rival]):
                yield MinorityUse(use, counts[variant.style], None, 0, "")


def _is_preferred(count: int, other_count: int) -> bool:
    return count >= max(_MIN_COUNT, _MIN_RATIO * other_count)


def _is_unanimous(counts: Counter[str]) -> bool:
    return len(counts) == 1 and counts.total() >= _MIN_COUNT
