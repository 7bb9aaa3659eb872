"""Choose how contexts are counted: by one sweep, by two, or by bitmaps."""

from collections.abc import Callable, Sequence

from dprevent.counting.bitmaps import Bitmaps
from dprevent.counting.sweep import know_contexts, sweep
from dprevent.engines.base import Engine, Relation
from dprevent.model.layout import Layout

_WORTH_TWO_SWEEPS = 1_000_000  # profiles times columns
_PLAIN = ("n", "c")


def count_frequent(
    engine: Engine,
    profiles: Relation,
    layout: Layout,
    counts: Sequence[str],
    members: Relation,
    rows: int,
) -> Relation:
    """The counts of every context that reaches the support in some group, in a table of `rows` rows."""
    with engine.scope() as keep:
        if counts == _PLAIN and Bitmaps.suit(layout):
            keep.append(Bitmaps(engine, layout, rows).frequent(profiles, members))
        elif profiles.rows * len(layout.columns) < _WORTH_TWO_SWEEPS:
            keep.append(sweep(engine, profiles, layout, counts, members=members))
        elif counts == _PLAIN and rows < 2**31:
            packed = engine.view(
                "counting/large_tables.packed", profiles=profiles, words=layout.words
            )
            members = engine.view("counting/large_tables.packed_members", members=members)
            parts = _groups_first(engine, packed, layout, ("n",), members)
            both = engine.union(parts)
            keep.append(
                engine.table("counting/large_tables.unpacked", counts=both, words=layout.words)
            )
        else:
            parts = _groups_first(engine, profiles, layout, counts, members)
            keep.append(engine.union_table(parts))
        return keep[0]


def _groups_first(
    engine: Engine, profiles: Relation, layout: Layout, counts: Sequence[str], members: Relation
) -> list[Relation]:
    """The groups' own rows settle which contexts count. Knowing those, the rest cost far less."""
    inside, outside = (
        engine.view(
            "counting/large_tables.in_groups", profiles=profiles, members=members, inside=inside
        )
        for inside in (True, False)
    )
    only_bits = [
        engine.one("counting/large_tables.only_bits", profiles=part).group_bits
        for part in (inside, outside)
    ]
    own = sweep(engine, inside, layout, counts, members=members, only_bits=only_bits[0])
    known = know_contexts(engine, own, layout)
    return [
        own,
        sweep(engine, outside, layout, counts, known_contexts=known, only_bits=only_bits[1]),
    ]


def recounter(
    engine: Engine, contexts: Relation, layout: Layout, rows: int
) -> Callable[[Relation], Relation]:
    """What counts some profiles' n and c, which may be negative, in just these contexts."""
    if Bitmaps.suit(layout):
        bitmaps = Bitmaps(engine, layout, rows)
        listed = bitmaps.listed(contexts)
        return lambda profiles: bitmaps.count(profiles, listed)
    known = know_contexts(engine, contexts, layout)
    return lambda profiles: sweep(engine, profiles, layout, _PLAIN, known_contexts=known)


def added_up(engine: Engine, parts: Sequence[Relation], layout: Layout) -> Relation:
    """Profiles or counts with some changes to them."""
    return engine.table("counting/counts.added", parts=parts, words=layout.words)
