"""The sweep: count every context in one pass over the columns of the one-hot table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dprevent.engines.base import Engine, Relation
from dprevent.model import limits
from dprevent.model.layout import Layout


@dataclass(frozen=True)
class Step:
    """One column of the sweep, as a mask for each word."""

    column: list[int]
    decided: list[int]  # this column and those before it
    undecided: list[int]
    others: list[int]
    free: bool  # whether the next column can be added to a context of any length


@dataclass(frozen=True)
class Stage:
    step: Step
    state: Relation
    tally: Relation | None  # none where there is nothing to count


def _steps(layout: Layout) -> Iterator[Step]:
    columns = layout.columns
    for index, column in enumerate(columns):
        if not (column.free or layout.max_length):
            return
        yield Step(
            column=layout.masks((column,)),
            decided=layout.masks(columns[: index + 1]),
            undecided=layout.masks(columns[index + 1 :]),
            others=layout.masks(columns[:index] + columns[index + 1 :]),
            free=any(later.free for later in columns[index + 1 :]),
        )


def know_contexts(engine: Engine, contexts: Relation, layout: Layout) -> Relation:
    """These contexts and those that they start with, in the form in which a sweep can keep just them."""
    none = layout.masks(())
    steps = list(_steps(layout)) or [Step(none, none, none, none, free=False)]
    return engine.table(
        "counting/known_contexts", contexts=contexts, words=layout.words, steps=steps
    )


def stages(
    engine: Engine,
    profiles: Relation,
    layout: Layout,
    counts: Sequence[str],
    *,
    members: Relation | None = None,
    known_contexts: Relation | None = None,
    only_bits: int | None = None,
) -> Iterator[Stage]:
    """Each state of the sweep with the contexts that end there. The caller drops what it likes.

    A context is kept if it reaches the support in some group of `members`, or is in `known_contexts`.
    Where all profiles are known to have the same group bits, `only_bits`, those need not be grouped by.
    """
    shared = {
        "words": layout.words,
        "length_masks": layout.length_masks,
        "max_length": layout.max_length,
        "counts": counts,
        "members": members,
        "known_contexts": known_contexts,
        "only_bits": only_bits,
    }
    state = profiles
    for step in _steps(layout):
        tally = (
            engine.table("counting/sweep_tally", state=state, step=step, **shared)
            if counts
            else None
        )
        stage = Stage(step, state, tally)
        if any(step.undecided):
            state = engine.table(
                "counting/sweep_advance", state=state, tally=tally, step=step, **shared
            )
        yield stage
        if not state.rows:
            return


def sweep(
    engine: Engine,
    profiles: Relation,
    layout: Layout,
    counts: Sequence[str],
    *,
    members: Relation | None = None,
    known_contexts: Relation | None = None,
    only_bits: int | None = None,
) -> Relation:
    """The counts of every kept context, by group bits."""
    with engine.scope() as keep:
        tallies = []
        contexts = 0
        for stage in stages(
            engine,
            profiles,
            layout,
            counts,
            members=members,
            known_contexts=known_contexts,
            only_bits=only_bits,
        ):
            if stage.state != profiles:
                engine.drop(stage.state)
            assert stage.tally
            tallies.append(stage.tally)
            if members:
                contexts += _contexts_in(engine, stage.tally, layout)
            limits.check_contexts(contexts)
        keep.append(
            engine.table(
                "counting/counts.finished",
                profiles=profiles,
                tallies=tallies,
                words=layout.words,
                counts=counts,
            )
        )
        return keep[0]


def _contexts_in(engine: Engine, tally: Relation, layout: Layout) -> int:
    """Their number, where it can matter to the limit."""
    if tally.rows < limits.CONTEXTS // 100:
        return 0
    contexts = engine.view("counting/counts.contexts", counts=tally, words=layout.words)
    return engine.count(contexts)
