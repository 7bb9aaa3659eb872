"""The tables on which a release must be free of findings, each with the source's row ids."""

import contextlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from dprevent.discovery.decision import Decision, resolve_decision
from dprevent.discovery.matching import resolve
from dprevent.discovery.survey import Survey
from dprevent.discovery.terms import resolve_terms
from dprevent.engines.base import Engine
from dprevent.errors import OptionError
from dprevent.model.conditions import Condition, parse_condition
from dprevent.model.settings import Settings
from dprevent.model.terms import Field, Terms
from dprevent.tables.source import Table


@dataclass(frozen=True)
class View:
    table: Table
    decision: Decision
    terms: Terms

    @classmethod
    def of(cls, engine: Engine, table: Table, settings: Settings, change_to: str | None) -> "View":
        decision = resolve_decision(engine, table, settings, [change_to] if change_to else ())
        return cls(table, decision, resolve_terms(engine, table, settings, decision))


class Views:
    """Makes the views of one table, from its source and from what its levels show."""

    def __init__(
        self,
        engine: Engine,
        table: Table,
        settings: Settings,
        change_to: str | None,
        released: Collection[str],
    ) -> None:
        self._engine, self._table, self._change_to = engine, table, change_to
        unreleased = [name for name in table.names if name not in released]
        self._settings = settings
        self._truths = {
            self._column(text)
            for text in settings.protected + settings.reference + settings.exclude
        }
        self.source = self._view(table, self._narrowed(table.names, unreleased, exact=released))

    def with_true_groups(self, shown: Table, exact: Collection[str]) -> View:
        """What a level shows, but with each row in the groups that its person is really in."""
        truths = self._truths.difference(self.source.terms.with_role("decision"))
        own = [field for field in shown.fields if field.name not in truths]
        true = [field for field in self._table.fields if field.name in truths]
        rows = self._engine.table(
            "sharing/view", shown=shown.rows, fields=own, source=self._table.rows, true_fields=true
        )
        fields = tuple(replace(field, position=n) for n, field in enumerate(own + true))
        table = replace(shown, fields=fields, rows=rows)
        unshown = truths.difference(exact)
        return self._view(table, self._narrowed(table.names, unshown, exact={*exact, *truths}))

    def as_received(self, shown: Table, exact: Collection[str]) -> View | None:
        """What a recipient can audit: the groups that the published cells themselves name."""
        settings = self._settings
        if not all(self._column(text) in exact for text in settings.exclude):
            return None
        named = [text for text in settings.protected if self._parsed(text).operator]
        bare = {self._column(text) for text in settings.protected if text not in named}
        wanted = [*named, *sorted(bare.intersection(exact))] + [
            match.label
            for match in self.source.terms.roles.protected
            if match.column in bare.difference(exact) and len(match.bounds) < 2
        ]
        protected, reference = (
            self._present(shown, texts) for texts in (wanted, settings.reference)
        )
        if not protected or reference != settings.reference:
            return None
        narrowed = self._narrowed(shown.names, (), exact=exact)
        return self._view(shown, replace(narrowed, protected=protected))

    def _present(self, shown: Table, texts: Sequence[str]) -> tuple[str, ...]:
        """The conditions that name something in the table."""
        conditions = {t: c for t in texts if (c := self._parsed(t)).column in shown.names}
        if not conditions:
            return ()
        fields: list[Field] = [shown.field(c.column, "") for c in conditions.values()]
        compared = {c.column for c in conditions.values() if c.compares}
        with self._engine.scope():
            formats = replace(self._settings, categorical=())
            survey = Survey(self._engine, shown, formats, fields, compared=compared)
            values = survey.common_values([c.value for c in conditions.values()])
        present = []
        for text, condition in conditions.items():
            with contextlib.suppress(OptionError):
                if condition.operator:
                    resolve(
                        condition, survey.columns[condition.column], values[condition.column], ""
                    )
                present.append(text)
        return tuple(present)

    def _narrowed(
        self, names: Collection[str], ignored: Collection[str], *, exact: Collection[str]
    ) -> Settings:
        """The settings without their mentions of columns that a table lacks, or only labels."""
        settings = self._settings

        def among(texts: Sequence[str], allowed: Collection[str]) -> tuple[str, ...]:
            return tuple(text for text in texts if self._column(text) in allowed)

        usable = set(names).difference(ignored)
        return replace(
            settings,
            context=settings.context and among(settings.context, usable),
            ignore=(*among(settings.ignore, names), *sorted(ignored)),
            bins=among(settings.bins, {*exact, *self._truths.intersection(ignored)}),
            categorical=among(settings.categorical, names),
            explained_by=among(settings.explained_by, usable),
        )

    def _view(self, table: Table, settings: Settings) -> View:
        return View.of(self._engine, table, settings, self._change_to)

    def _parsed(self, text: str) -> Condition:
        return parse_condition(text, self._table.names, "The audit")

    def _column(self, text: str) -> str:
        return self._parsed(text).column
