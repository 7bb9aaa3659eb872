"""Grant adverse rows at random, each as likely as a model says that it deserves to be."""

from collections.abc import Mapping, Sequence

from dprevent.causes.assess import Assessment
from dprevent.columns.expressions import text
from dprevent.engines.base import Relation
from dprevent.model.terms import Group
from dprevent.quality.others import Contexts
from dprevent.repair.candidates import Candidates
from dprevent.repair.method import Job
from dprevent.results.causes import HOW_LIKELY
from dprevent.terms.profiles import encode


def undo_causes(job: Job) -> Relation:
    """The change table that gives each cause's harmed rows their decision back."""
    assessed = job.assessed
    assert assessed
    audit, causes = assessed.audit, assessed.result.causes
    if explanation := assessed.explanation:
        design = explanation.model.fit.design
        effects = [design.lookups(design.vector(e.coefficients)) for e in explanation.effects]
        likelihoods = _by_model(assessed, "repair/likelihoods.harmed", effects=effects)
    else:
        layout = audit.terms.layout
        likelihoods = audit.engine.table(
            "repair/likelihoods.redlined",
            rows=audit.rows,
            encoding=encode(layout, audit.terms.roles.columns),
            premises=[
                (
                    layout.encode((*scope.context, *scope.proxy).__contains__),
                    1 - c.expected / c.adverse,
                )
                for scope, c in zip(assessed.scopes, causes, strict=True)
            ],
        )
    return _draw(job, likelihoods, [cause.name for cause in causes], says_share=HOW_LIKELY)


def lift(job: Job, grants: Mapping[Group, int], spared: Sequence[Contexts]) -> Relation:
    """The change table that gives each group so many grants, spread thinly in the spared contexts."""
    assert job.assessed
    lifts = [(group.mask, count) for group, count in grants.items()]
    terms = job.audit.terms
    likelihoods = _by_model(
        job.assessed,
        "repair/likelihoods.lifted",
        lifts=lifts,
        spared=spared,
        rows=job.audit.rows,
        encoding=encode(terms.layout, terms.roles.columns),
    )
    return _draw(job, likelihoods, [f"{group.label}, for the four-fifths rule" for group in grants])


def _by_model(assessed: Assessment, step: str, **parameters: object) -> Relation:
    assert assessed.explanation
    model = assessed.explanation.model
    design = model.fit.design
    return assessed.audit.engine.table(
        step,
        table=model.each_row(),
        blocks=[sql for _, sql in design.blocks],
        lookups=design.lookups(model.fit.vector),
        **parameters,
    )


def _draw(
    job: Job, likelihoods: Relation, reasons: Sequence[str], says_share: str = ""
) -> Relation:
    candidates, decision = Candidates.of(job), job.audit.terms.roles.decision.field
    return job.audit.engine.table(
        "repair/draw",
        likelihoods=likelihoods,
        rows=candidates.rows,
        hashed=candidates.identifying_texts,
        rank=candidates.unit.rank,
        old=text(decision),
        place=decision.position,
        new=job.favourable,
        reasons=reasons,
        says_share=says_share,
    )
