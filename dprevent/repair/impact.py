"""The impact count: how many rules rest on each profile. It is the sweep, run backwards."""

from dprevent.discovery.sweep import stages
from dprevent.engines.base import Engine, Relation
from dprevent.model.terms import Layout


def impact_counts(
    engine: Engine, units: Relation, prefix: str, layout: Layout, weights: Relation, guide: Relation
) -> Relation | None:
    """For each distinct profile, the total weight of the non-empty contexts that it lies in."""
    with engine.scope() as keep:
        start = engine.table("repair/impact_start", units=units, prefix=prefix, layout=layout)
        later = None
        for stage in reversed(list(stages(engine, start, layout, (), guide=guide))):
            earlier = engine.table(
                "repair/impact_back",
                state=stage.state,
                later=later,
                weights=weights,
                guide=guide,
                layout=layout,
                step=stage.step,
            )
            engine.drop(stage.state, *filter(None, [later]))
            later = earlier
        keep.extend(filter(None, [later]))
        return later
