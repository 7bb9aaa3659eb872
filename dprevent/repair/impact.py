"""The impact count: how many rules rest on each profile. It is the sweep, run backwards."""

from dprevent.counting.bitmaps import Bitmaps
from dprevent.counting.sweep import know_contexts, stages
from dprevent.engines.base import Engine, Relation
from dprevent.model.layout import Layout


def impact_counts(
    engine: Engine, units: Relation, name: str, layout: Layout, weights: Relation
) -> Relation | None:
    """For each distinct profile, the total weight of the non-empty contexts that it lies in.

    Over many columns the sweep cannot fold rows, so there only short contexts count.
    """
    with engine.scope() as keep:
        if Bitmaps.suit(layout):
            most = 1 if layout.max_length <= 2 else 2
            weights = engine.table(
                "repair/impact.short", contexts=weights, words=layout.words, most=most
            )
        known = know_contexts(engine, weights, layout)
        start = engine.table("repair/impact.start", units=units, name=name, words=layout.words)
        later = None
        for stage in reversed(list(stages(engine, start, layout, (), known_contexts=known))):
            earlier = engine.table(
                "repair/impact.step_back",
                state=stage.state,
                later=later,
                weights=weights,
                known_contexts=known,
                words=layout.words,
                step=stage.step,
            )
            engine.drop(stage.state, *filter(None, [later]))
            later = earlier
        keep.extend(filter(None, [later]))
        return later
