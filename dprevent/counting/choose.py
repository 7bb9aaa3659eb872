"""Choose how contexts are counted: by one sweep, by two, or by bitmaps."""

from collections.abc import Callable, Sequence

from dprevent.counting.bitmaps import Bitmaps
from dprevent.counting.sweep import guide_to, sweep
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
            packed = engine.view("counting/packed", profiles=profiles, layout=layout)
            members = engine.view("counting/packed_members", members=members)
            parts = _groups_first(engine, packed, layout, ("n",), members)
            both = engine.view("engines/together", relations=parts)
            keep.append(engine.table("counting/unpacked", counts=both, layout=layout))
        else:
            parts = _groups_first(engine, profiles, layout, counts, members)
            keep.append(engine.table("engines/together", relations=parts))
        return keep[0]


def _groups_first(
    engine: Engine, profiles: Relation, layout: Layout, counts: Sequence[str], members: Relation
) -> list[Relation]:
    """The groups' own rows settle which contexts count. With that guide, the rest cost far less."""
    inside, outside = (
        engine.view("counting/some_cells", profiles=profiles, members=members, inside=inside)
        for inside in (True, False)
    )
    cells = [
        engine.one("counting/only_cell", profiles=part).group_bits for part in (inside, outside)
    ]
    own = sweep(engine, inside, layout, counts, members=members, group_bits=cells[0])
    guide = guide_to(engine, own, layout)
    return [own, sweep(engine, outside, layout, counts, guide=guide, group_bits=cells[1])]


def recounter(
    engine: Engine, contexts: Relation, layout: Layout, rows: int
) -> Callable[[Relation], Relation]:
    """What counts some profiles' n and c, which may be negative, in just these contexts."""
    if Bitmaps.suit(layout):
        bitmaps = Bitmaps(engine, layout, rows)
        listed = bitmaps.listed(contexts)
        return lambda profiles: bitmaps.count(profiles, listed)
    guide = guide_to(engine, contexts, layout)
    return lambda profiles: sweep(engine, profiles, layout, _PLAIN, guide=guide)
