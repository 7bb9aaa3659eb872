"""The rules that `minimal` is working on, and the classes of rows that they tell apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dprevent.engines.base import Relation, Row
from dprevent.findings.audit import Audit
from dprevent.model.layout import WORD_BITS
from dprevent.model.measures import Rates
from dprevent.repair.coverage import Constraint, Coverage
from dprevent.repair.program import Program

Context = tuple[int, ...]


@dataclass(frozen=True)
class WorkingSet:
    start: Audit  # the counts that grants are taken from
    units: Relation  # with one bit for each context of a working rule that the unit lies in
    rules: tuple[Row, ...] = ()
    signatures: tuple[tuple[Context, ...], ...] = ()  # the contexts of each column of such bits
    classes: Relation | None = None

    @property
    def _class_key(self) -> list[str]:
        return ["group_bits", *(f"signature_{index}" for index in range(len(self.signatures)))]

    def _context(self, rule: Row, name: str) -> Context:
        return self.start.terms.layout.bits_in(rule, name)

    def adding(self, worst: Relation, grants: Relation | None) -> "WorkingSet":
        """With further rules. `grants` are those of the round before."""
        engine, terms = self.start.engine, self.start.terms
        counted = self.start.again(worst)
        rules = engine.fetch(
            "repair/working_set.rules",
            worst=worst,
            counted=counted,
            words=self.start.words,
            groups=self.start.group_labels,
            labels=terms.layout.labels,
        )
        known = {context for contexts in self.signatures for context in contexts}
        new = sorted(
            {self._context(rule, name) for rule in rules for name in ("context", "premise")} - known
        )
        added = [tuple(new[at : at + WORD_BITS]) for at in range(0, len(new), WORD_BITS)]
        named = {f"signature_{index}": own for index, own in enumerate(added, len(self.signatures))}
        grown = replace(
            self,
            units=engine.table("repair/working_set.signed", units=self.units, signatures=named),
            rules=(*self.rules, *rules),
            signatures=(*self.signatures, *added),
        )
        classes = engine.table(
            "repair/working_set.classes",
            units=grown.units,
            grants=grants,
            class_key=grown._class_key,
        )
        return replace(grown, classes=classes)

    @property
    def size(self) -> int:
        """The cells of the linear program's matrix."""
        return len(self.rules) * self.classes.rows if self.classes else 0

    def program(self) -> Program:
        terms = self.start.terms
        found = self.start.engine.numbers("repair/working_set.class_list", classes=self.classes)
        table = np.array(found, dtype=np.int64)
        bits = {
            context: 64 * word + bit
            for word, contexts in enumerate(self.signatures)
            for bit, context in enumerate(contexts)
        }
        constraints = [
            Constraint(
                Rates.of(rule),
                context=bits[self._context(rule, "context")],
                premise=bits[self._context(rule, "premise")],
                mask=terms.groups[rule.group_id].mask,
                barring=terms.groups[rule.group_id].barring,
                is_direct=rule.kind == "direct",
                scale=int(rule.scale),
                is_first=rule.is_first > 0,
            )
            for rule in self.rules
        ]
        coverage = Coverage(constraints, table[:, 3], table[:, 4:], terms.settings)
        return Program(coverage, capacity=table[:, 1].copy(), held=table[:, 2].copy())

    def grants(self, program: Program, first_rule_id: int) -> Relation:
        """Solve the program, and pick the units."""
        engine = self.start.engine
        amounts = program.solve()
        chosen = np.flatnonzero(amounts)
        columns: Sequence[list[int]] = [
            part.tolist()
            for part in (chosen, amounts[chosen], program.reasons(chosen) + first_rule_id)
        ]
        shares = engine.load(
            {"class_id": "bigint", "amount": "bigint", "rule_id": "integer"},
            zip(*columns, strict=True),
        )
        return engine.table(
            "repair/grants.picked",
            units=self.units,
            classes=self.classes,
            shares=shares,
            class_key=self._class_key,
            words=self.start.words,
        )
