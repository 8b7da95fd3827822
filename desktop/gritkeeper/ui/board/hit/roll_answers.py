"""The fields that a hit's rolls need, and the hit and the results that follow from what is in them."""

from collections.abc import Container, Iterable
from dataclasses import replace
from functools import partial, reduce
from random import Random
from typing import Any, NamedTuple

from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import Roll, roll, roll_from_spec
from gritkeeper.domain.damage.hit import hit_total, merge_parts
from gritkeeper.domain.damage.notation import Formula, PartFormula, parse_formula
from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.prompts import Plan, PromptField
from gritkeeper.domain.values import MAX_NUMBER, Inputs
from gritkeeper.pending.pending_action import PendingHit
from gritkeeper.ui.board.hit.answer_field import AnswerField
from gritkeeper.ui.board.hit.receipt_card import result_with_effects
from gritkeeper.ui.board.hit.roll_field import RollField

_EXPLOSIONS = PromptField((), "On a crit, explosions", if_empty="0", minimum=0)


def _to_inputs(fields: Iterable[RollField]) -> Inputs:
    """Return the fields' values, nested by their paths: ("save", "total") gives {"save": {"total": 12}}."""
    inputs: dict[str, Any] = {}
    for field in fields:
        if isinstance(field, AnswerField):
            inputs |= field.inputs
        elif field.value is not None and not (field.spec.omit_if_unchanged and field.value == field.spec.initial):
            *parents, key = field.spec.path
            reduce(lambda inner, name: inner.setdefault(name, {}), parents, inputs)[key] = field.value
    return inputs


def _faces(fields: Iterable[RollField]) -> str:
    return join_nonempty("; ", *(field.faces_for_log for field in fields))


class _Answered(NamedTuple):
    """What follows from one target's fields. It is worked out again only when they or the damage change."""

    entries: object  # what it was worked out from
    plan: Plan
    fields: list[RollField]  # those that count, under the answers so far
    inputs: Inputs
    faces: str
    is_complete: bool
    result: tuple[Phrase, bool] | None = None  # see `_result_for`; None until it is needed


class HitSoFar(NamedTuple):
    pending: PendingHit
    known: tuple[int, ...]  # the targets whose results are known
    active_fields: set[RollField]  # those that count, under the answers so far
    results: dict[int, Phrase]  # of the targets that were asked for, and whose fields are filled
    plans: dict[int, Plan]


class RollAnswers:
    """Has fields for the answer and the inputs of each target's plan, and for any damage that a player rolls."""

    def __init__(self, scene: Scene, pending: PendingHit, plans: dict[int, Plan]) -> None:
        self._scene, self._pending = scene, pending
        self.answer_fields = {who: AnswerField(plan) for who, plan in plans.items() if plan.answers}
        plans = plans | {who: self._plan_after(who, plans[who], each) for who, each in self.answer_fields.items()}
        self.plans = plans
        # The formula is empty unless the damage has still to be rolled.
        self._formula: Formula = parse_formula(pending.formula) if pending.attack and pending.roll is None else ()
        self._rng = Random(pending.seed)
        self.shared_fields: dict[object, RollField] = {}  # those that are asked once for all targets
        self.fields_of = {who: [self._field_for(who, spec) for spec in plan.fields] for who, plan in plans.items()}
        for who, answer_field in self.answer_fields.items():
            self.fields_of[who].insert(0, answer_field)
        self._first_target_of = {each: who for who, fields in reversed(self.fields_of.items()) for each in fields}
        self._rolled_explosions: dict[PartFormula, int] = {}
        input_names = (plan.explosions_input for plan in plans.values() if plan.explosions_input)
        self._explosions_input = next(input_names, "") if self._formula else ""
        explosions = _EXPLOSIONS._replace(initial=pending.marks.get(self._explosions_input))
        self.explosion_fields = [RollField(explosions)] if self._explosions_input else []
        self.totals = {index: self._total_field(part) for index, part in enumerate(self._formula) if part.has_dice}
        self.damage_fields = [*self.totals.values(), *self.explosion_fields]
        self._answered: dict[int, _Answered] = {}

    def _plan_after(self, who: int, plan: Plan, answer: AnswerField) -> Plan:
        """Return the plan with the fields that follow its default answer. The other answers must have the same ones."""
        answered = self._pending.with_answer(who, answer.inputs).plan_for(self._scene, who)
        return answered._replace(question=plan.question)

    def _field_for(self, who: int, spec: PromptField) -> RollField:
        """Return a field that is already rolled, unless a player rolls it. The GM can type a real roll over it."""
        profiles, catalogue = self._scene.fight.profiles, self._scene.ruleset_of(who).catalogue
        key = (profiles[who].ruleset, spec.path)
        if spec.shared and key in self.shared_fields:
            return self.shared_fields[key]
        conditions = [kind.name for kind in catalogue if not kind.missing_input(None, None)]
        field = RollField(spec, conditions, partial(roll_from_spec, spec.roll, self._rng) if spec.roll else None)
        rolled_by = who if spec.rolled_by == "target" else self._pending.by
        if rolled_by is None or not profiles[rolled_by].player_rolls_dice:
            field.roll()
        return self.shared_fields.setdefault(key, field) if spec.shared else field

    def _total_field(self, part: PartFormula) -> RollField:
        noun = "Damage" if any(plan.fields for plan in self.plans.values()) else "Total"
        text = "Healing" if self._pending.heals else join_nonempty(", ", noun, " ".join(part.type_and_tags))
        return RollField(PromptField((), text, minimum=0), roller=partial(self._roll_part, part))

    def _roll_part(self, part: PartFormula) -> tuple[int, str]:
        rolled = roll((part,))
        self._rolled_explosions[part] = rolled.explosions
        for field in self.explosion_fields:
            field.write(sum(self._rolled_explosions.values()))
        return min(MAX_NUMBER, hit_total(rolled.hit)), rolled.faces

    def key_of(self, field: RollField) -> tuple[object, ...]:
        """Return what the field asks, and of which target, so that another prompt can find its own."""
        return field.spec.path, field.spec.label, None if field.spec.shared else self._first_target_of.get(field)

    def work_out(self, shown: Container[int]) -> HitSoFar:
        """Return what follows from the fields as they are now. Only the targets that are `shown` need a result."""
        missing_totals = {field for field in self.totals.values() if field.needs_value}
        # A huge total stands in for a missing one. If even that misses everyone, nobody need roll the damage.
        base = self._with_totals(MAX_NUMBER)
        active_fields, known, results, plans, misses = set(self.damage_fields), [], {}, {}, 0
        answers, faces = dict(base.answers), dict(base.answer_faces)
        for who in self.fields_of:
            answered = self._answer(base, who, bool(missing_totals), bool(missing_totals) or who in shown)
            active_fields.update(answered.fields)
            answers[who], faces[who] = answers.get(who, {}) | answered.inputs, answered.faces
            plans[who] = answered.plan
            if answered.result:
                results[who], is_miss = answered.result
                misses += is_miss
            if answered.is_complete and not missing_totals:
                known.append(who)
        pending = replace(base, answers=answers, answer_faces=faces)
        if misses == len(self.plans):
            pending = replace(pending, roll=self._with_totals(0).roll)
            active_fields -= missing_totals
        return HitSoFar(pending, tuple(known), active_fields, results, plans)

    def _with_totals(self, default: int) -> PendingHit:
        """Return the hit with the damage totals that have been entered, and `default` for each of the others."""
        if not self._formula:
            return self._pending
        parts = []
        for index, part in enumerate(self._formula):
            total = self.totals[index].value if part.has_dice else hit_total(roll((part,)).hit)
            parts.append(part.as_part(total if isinstance(total, int) else default))
        explosions = sum(field.value for field in self.explosion_fields if isinstance(field.value, int))
        by_the_app = tuple(self._formula[index] for index, field in self.totals.items() if field.faces)
        rolled = Roll(merge_parts(parts), _faces(self.totals.values()), explosions, by_the_app)
        # The explosions field takes the place of the tray's mark.
        marks = {key: value for key, value in self._pending.marks.items() if key != self._explosions_input}
        return replace(self._pending, roll=rolled, marks=marks)

    def _answer(self, pending: PendingHit, who: int, lacks_total: bool, needs_result: bool) -> _Answered:
        def entries() -> object:
            return pending.roll, pending.marks, lacks_total, [field.entry for field in self.fields_of[who]]

        answered = self._answered.get(who)
        if answered is None or answered.entries != entries():
            plan = self._update_plan(pending, who)
            paths = {spec.path for spec in plan.fields if not spec.is_inactive}
            fields = [each for each in self.fields_of[who] if each.spec.path in paths or isinstance(each, AnswerField)]
            is_complete = not any(field.needs_value for field in fields)
            answered = _Answered(entries(), plan, fields, _to_inputs(fields), _faces(fields), is_complete)
        if needs_result and answered.is_complete and not answered.result:
            pending = replace(pending.with_answer(who, answered.inputs), answer_faces={who: answered.faces})
            answered = answered._replace(result=self._result_for(pending, who, lacks_total))
        self._answered[who] = answered
        return answered

    def _update_plan(self, pending: PendingHit, who: int) -> Plan:
        """Return the plan under the answers so far, and bring the fields' dice up to date with it."""
        fields = self.fields_of[who]
        plan = pending.with_answer(who, _to_inputs(fields)).plan_for(self._scene, who)
        specs = {spec.path: spec for spec in plan.fields}
        for field in fields:
            # A field that the targets share follows the first of them, or each would have it rolled again.
            spec = specs.get(field.spec.path) if self._first_target_of[field] == who else None
            if spec and spec.kind == "choice" and spec.initial != field.spec.initial:
                field.change_default(spec)
                return self._update_plan(pending, who)
            if spec and spec.roll and spec.roll != field.spec.roll:
                field.change_dice(spec, partial(roll_from_spec, spec.roll, self._rng))
                plan = pending.with_answer(who, _to_inputs(fields)).plan_for(self._scene, who)
        return plan

    def _result_for(self, pending: PendingHit, who: int, lacks_total: bool) -> tuple[Phrase, bool]:
        """Return the target's result in words, and whether it is a miss."""
        assert pending.roll is not None
        lines, has_fields = self._scene.preview(pending.to_command(self._scene, [who])).lines, self.plans[who].fields
        is_miss = bool(has_fields) and lines[0].is_miss
        if lacks_total and not is_miss:
            return (Span("It hits. Now enter the damage." if has_fields else "", "muted"),), False
        result, faces = result_with_effects(lines), pending.answer_faces.get(who)
        if faces and len(self.plans) == 1:
            result += (Span(f"  (rolled {faces})", "muted"),)
        return result, is_miss
