"""The prompt for a hit's rolls. It is a form for one target and a grid for several, with live results."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, reduce
from random import Random
from typing import Any, NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from gritkeeper.dice.rolling import Roll, roll, roll_from_spec
from gritkeeper.domain.damage.hit import hit_total, merge_parts
from gritkeeper.domain.damage.notation import Formula, PartFormula, parse_formula
from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.prompts import Plan, PromptField
from gritkeeper.domain.values import MAX_NUMBER, Inputs
from gritkeeper.pending.pending_action import PendingHit
from gritkeeper.ui.board.hit.answer_field import AnswerField
from gritkeeper.ui.board.hit.choice_prompt import Prompt
from gritkeeper.ui.board.hit.receipt_card import result_with_effects
from gritkeeper.ui.board.hit.roll_field import RollField
from gritkeeper.ui.board.hit.target_grid import RESULT_WIDTH, GridRow, TargetGrid
from gritkeeper.ui.screen import Screen
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label, set_style_property, set_text_or_hide
from gritkeeper.ui.widgets.layouts import LayoutItem, hbox
from gritkeeper.ui.widgets.rich_label import RichLabel
from gritkeeper.ui.widgets.theme import STRONG, font

_MAX_ROW_WIDTH, _FIELD_GAP = 760, 14
_MAX_TITLE_LENGTH = 200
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


def _in_rows(fields: Iterable[RollField]) -> list[LayoutItem]:
    """Return the fields side by side, in as few rows as they fit."""
    rows: list[list[RollField]] = []
    room = 0
    for field in fields:
        field.build()
        if (width := field.sizeHint().width() + _FIELD_GAP) > room:
            rows.append([])
            room = _MAX_ROW_WIDTH
        rows[-1].append(field)
        room -= width
    return [hbox(*row, None, gap=_FIELD_GAP) for row in rows]


class _Answered(NamedTuple):
    """What follows from one target's fields. It is worked out again only when they or the damage change."""

    entries: object  # what it was worked out from
    plan: Plan
    fields: list[RollField]  # those that count, under the answers so far
    inputs: Inputs
    faces: str
    is_complete: bool
    result: tuple[Phrase, bool] | None = None  # see `_result_for`; None until it is needed


class RollPrompt(Prompt):
    """Asks for the answer and the fields of each target's plan, and for the damage totals if a player rolls those."""

    results_changed = Signal(object, object)  # the hit so far, and the targets whose results are known

    def __init__(
        self, screen: Screen, pending: PendingHit, plans: dict[int, Plan], on_done: Callable[[PendingHit], None]
    ) -> None:
        self._scene, self._pending, self._on_done = screen.scene, pending, on_done
        answer_fields = {who: AnswerField(plan) for who, plan in plans.items() if plan.answers}
        plans = self._plans = plans | {
            who: self._plan_after(who, plans[who], each) for who, each in answer_fields.items()
        }
        # The formula is empty unless the damage has still to be rolled.
        self._formula: Formula = parse_formula(pending.formula) if pending.attack and pending.roll is None else ()
        self._rng = Random(pending.seed)
        self._shared_fields: dict[object, RollField] = {}  # those that are asked once for all targets
        self._fields_of = {who: [self._field_for(who, spec) for spec in plan.fields] for who, plan in plans.items()}
        for who, answer_field in answer_fields.items():
            self._fields_of[who].insert(0, answer_field)
            answer_field.picked_by_key.connect(partial(self._focus_next_unfilled_answer, answer_field))
        self._first_target_of = {each: who for who, fields in reversed(self._fields_of.items()) for each in fields}
        self._rolled_explosions: dict[PartFormula, int] = {}
        input_names = (plan.explosions_input for plan in plans.values() if plan.explosions_input)
        self._explosions_input = next(input_names, "") if self._formula else ""
        explosions = _EXPLOSIONS._replace(initial=pending.marks.get(self._explosions_input))
        self._explosion_fields = [RollField(explosions)] if self._explosions_input else []
        self._totals = {index: self._total_field(part) for index, part in enumerate(self._formula) if part.has_dice}
        self._damage_fields = [*self._totals.values(), *self._explosion_fields]
        self.fields: list[RollField] = []  # all of them, in tab order
        self._unfilled: list[RollField] = []  # those that still need a value
        self._offered: set[RollField] = set()  # those that the GM has passed with Enter
        self._visible: set[RollField] = set()
        self._answered: dict[int, _Answered] = {}
        self._last_results: object = None  # as `results_changed` last gave them
        self.results: dict[int, RichLabel] = {}
        self._notes: dict[int, QLabel] = {}
        self.hint, self.message = label("", "guard", font(13)), label("", "harm", font(13))
        self.roll_button = button("Roll it for me" if len(plans) == 1 else "Roll the rest", self._roll_unfilled)
        self._apply_button = button("Apply", self._apply, "primary")
        self._grid: TargetGrid | None = None
        body = self._lay_out_form() if len(plans) == 1 else self._lay_out_grid()
        if any(plan.question for plan in plans.values()):
            body.insert(0, label(pending.full_caption(self._scene)[:90], "guard", font(13)))
        buttons = hbox(self._apply_button, self.roll_button, None)
        super().__init__(screen, self._title_text()[:_MAX_TITLE_LENGTH], *body, self.hint, self.message, buttons)
        self.message.hide()
        self.hint.hide()
        for field in self.fields:
            field.changed.connect(self.refresh)
            field.arrow_pressed.connect(partial(self._move_focus, field))
        self.refresh()
        self._last_results = None  # nobody was connected yet
        # What is typed first is a real roll. It must replace the app's roll, and not a DC or a TN that comes before it.
        rolled = (field for field in self.fields if field.faces)
        first = next((field for field in (*self._unfilled, *rolled, *self.fields) if field in self._visible), None)
        if first and self._grid:
            self._grid.lay_out_up_to(first)
        self.setFocusProxy(first.widget if first else self._apply_button)

    def _plan_after(self, who: int, plan: Plan, answer: AnswerField) -> Plan:
        """Return the plan with the fields that follow its default answer. The other answers must have the same ones."""
        answered = self._pending.with_answer(who, answer.inputs).plan_for(self._scene, who)
        return answered._replace(question=plan.question)

    def _focus_next_unfilled_answer(self, answered: RollField) -> None:
        if any(field is not answered for field in self._unfilled):
            self._focus_unfilled()

    def _field_for(self, who: int, spec: PromptField) -> RollField:
        """Return a field that is already rolled, unless a player rolls it. The GM can type a real roll over it."""
        profiles, catalogue = self._scene.fight.profiles, self._scene.ruleset_of(who).catalogue
        key = (profiles[who].ruleset, spec.path)
        if spec.shared and key in self._shared_fields:
            return self._shared_fields[key]
        conditions = [kind.name for kind in catalogue if not kind.missing_input(None, None)]
        field = RollField(spec, conditions, partial(roll_from_spec, spec.roll, self._rng) if spec.roll else None)
        rolled_by = who if spec.rolled_by == "target" else self._pending.by
        if rolled_by is None or not profiles[rolled_by].player_rolls_dice:
            field.roll()
        return self._shared_fields.setdefault(key, field) if spec.shared else field

    def _total_field(self, part: PartFormula) -> RollField:
        noun = "Damage" if any(plan.fields for plan in self._plans.values()) else "Total"
        text = "Healing" if self._pending.heals else join_nonempty(", ", noun, " ".join(part.type_and_tags))
        return RollField(PromptField((), text, minimum=0), roller=partial(self._roll_part, part))

    def _roll_part(self, part: PartFormula) -> tuple[int, str]:
        rolled = roll((part,))
        self._rolled_explosions[part] = rolled.explosions
        for field in self._explosion_fields:
            field.write(sum(self._rolled_explosions.values()))
        return min(MAX_NUMBER, hit_total(rolled.hit)), rolled.faces

    def _title_text(self) -> str:
        fight, pending, plans = self._scene.fight, self._pending, self._plans.values()
        attacker = fight.profiles[pending.by] if pending.by else None
        questions = {plan.question for plan in plans if plan.question}
        if attacker and pending.attack and not questions:
            return f"{attacker.name} rolls {pending.attack.name}: {pending.formula}"
        question = "the rolls" if len(questions) > 1 else next(iter(questions), pending.caption)
        title = f"{fight.label_for(list(self._plans))}: {question}"
        target_rolls = any(field.spec.rolled_by == "target" for fields in self._fields_of.values() for field in fields)
        is_attack = pending.attack or pending.as_attack
        return f"{attacker.name} → {title}" if attacker and is_attack and not target_rolls else title

    def _lay_out_form(self) -> list[LayoutItem]:
        [(who, plan)] = self._plans.items()
        # The order is that of play: the roll to hit, then the damage, then what follows from them.
        rolls = [field for field in self._fields_of[who] if field.spec.kind == "number" and not field.spec.if_empty]
        first_row = [*rolls, *self._damage_fields]
        second_row = [field for field in self._fields_of[who] if field not in rolls]
        self.fields = first_row + second_row
        self.results[who] = RichLabel()
        self.results[who].setMinimumWidth(RESULT_WIDTH + 60)
        if plan.note:
            self._notes[who] = label(plan.note, face=font(14, STRONG), wrap=len(plan.note) > 70)
        return [*self._notes.values(), *_in_rows(first_row), *_in_rows(second_row), self.results[who]]

    def _lay_out_grid(self) -> list[LayoutItem]:
        common = [*self._shared_fields.values(), *self._damage_fields]
        profiles = self._scene.fight.profiles
        own = {who: [field for field in fields if field not in common] for who, fields in self._fields_of.items()}
        self.fields = [*common, *(field for fields in own.values() for field in fields)]
        self._grid = TargetGrid(
            {who: GridRow(profiles[who].name, own[who], plan.note) for who, plan in self._plans.items()}
        )
        self._grid.rows_added.connect(self.refresh)
        self.results, self._notes = self._grid.results, self._grid.notes
        return [*_in_rows(common), self._grid]

    def _key_of(self, field: RollField) -> tuple[object, ...]:
        """Return what the field asks, and of which target, so that another prompt can find its own."""
        return field.spec.path, field.spec.label, None if field.spec.shared else self._first_target_of.get(field)

    def copy_entries(self, old: Prompt, focused: QWidget | None, was_selected: bool) -> None:
        old_fields: dict[object, list[RollField]] = {}
        if isinstance(old, RollPrompt):
            for field in old.fields:
                old_fields.setdefault(old._key_of(field), []).append(field)
        for are_choices in (True, False):  # a choice may change dice
            for field in (field for field in self.fields if (field.spec.kind == "choice") == are_choices):
                if matches := old_fields.get(self._key_of(field)):
                    self._copy_entry(matches.pop(0), field, focused, was_selected)
            self.refresh()

    def _copy_entry(self, old: RollField, field: RollField, focused: QWidget | None, was_selected: bool) -> None:
        was_set_by_tray = field in self._explosion_fields and field.spec != old.spec
        if not was_set_by_tray:
            with QSignalBlocker(field):
                field.copy_from(old)
        if old.has_widget(focused):
            self.refresh()  # the field may be hidden until then
            self._focus(field)
            if isinstance(field.widget, QLineEdit):
                field.widget.end(False)
                if was_selected:
                    field.widget.selectAll()

    def tab_stops(self) -> list[QWidget]:
        fields = (field for field in self.fields if not self._grid or self._grid.is_laid_out(field))
        return [*(field.widget for field in fields), self._apply_button, self.roll_button]

    def _with_totals(self, default: int) -> PendingHit:
        """Return the hit with the damage totals that have been entered, and `default` for each of the others."""
        if not self._formula:
            return self._pending
        parts = []
        for index, part in enumerate(self._formula):
            total = self._totals[index].value if part.has_dice else hit_total(roll((part,)).hit)
            parts.append(part.as_part(total if isinstance(total, int) else default))
        explosions = sum(field.value for field in self._explosion_fields if isinstance(field.value, int))
        by_the_app = tuple(self._formula[index] for index, field in self._totals.items() if field.faces)
        rolled = Roll(merge_parts(parts), _faces(self._totals.values()), explosions, by_the_app)
        # The explosions field takes the place of the tray's mark.
        marks = {key: value for key, value in self._pending.marks.items() if key != self._explosions_input}
        return replace(self._pending, roll=rolled, marks=marks)

    def refresh(self) -> PendingHit:
        """Show the results of what has been entered so far, and return the hit with those answers."""
        missing_totals = {field for field in self._totals.values() if field.needs_value}
        # A huge total stands in for a missing one. If even that misses everyone, nobody need roll the damage.
        base = self._with_totals(MAX_NUMBER)
        active_fields, known, misses = set(self._damage_fields), [], 0
        answers, faces = dict(base.answers), dict(base.answer_faces)
        for who in self._fields_of:
            needs_result = bool(missing_totals) or who in self.results
            answered = self._answer(base, who, bool(missing_totals), needs_result)
            active_fields.update(answered.fields)
            answers[who], faces[who] = answers.get(who, {}) | answered.inputs, answered.faces
            result, is_miss = answered.result or ((Span(answered.plan.question, "muted"),) if self._grid else (), False)
            misses += is_miss
            if answered.is_complete and not missing_totals:
                known.append(who)
            if who in self.results:
                self.results[who].fill(result)
            if who in self._notes:
                self._notes[who].setText(answered.plan.note)
        pending = replace(base, answers=answers, answer_faces=faces)
        if misses == len(self._plans):
            pending = replace(pending, roll=self._with_totals(0).roll)
            active_fields -= missing_totals
        self._show_fields(active_fields)
        if (pending, known) != self._last_results:
            self._last_results = pending, known
            self.results_changed.emit(pending, tuple(known))
        return pending

    def _answer(self, pending: PendingHit, who: int, lacks_total: bool, needs_result: bool) -> _Answered:
        def entries() -> object:
            return pending.roll, pending.marks, lacks_total, [field.entry for field in self._fields_of[who]]

        answered = self._answered.get(who)
        if answered is None or answered.entries != entries():
            plan = self._update_plan(pending, who)
            paths = {spec.path for spec in plan.fields if not spec.is_inactive}
            fields = [each for each in self._fields_of[who] if each.spec.path in paths or isinstance(each, AnswerField)]
            is_complete = not any(field.needs_value for field in fields)
            answered = _Answered(entries(), plan, fields, _to_inputs(fields), _faces(fields), is_complete)
        if needs_result and answered.is_complete and not answered.result:
            pending = replace(pending.with_answer(who, answered.inputs), answer_faces={who: answered.faces})
            answered = answered._replace(result=self._result_for(pending, who, lacks_total))
        self._answered[who] = answered
        return answered

    def _update_plan(self, pending: PendingHit, who: int) -> Plan:
        """Return the plan under the answers so far, and bring the fields' dice up to date with it."""
        fields = self._fields_of[who]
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
        lines, has_fields = self._scene.preview(pending.to_command(self._scene, [who])).lines, self._plans[who].fields
        is_miss = bool(has_fields) and lines[0].is_miss
        if lacks_total and not is_miss:
            return (Span("It hits. Now enter the damage." if has_fields else "", "muted"),), False
        result, faces = result_with_effects(lines), pending.answer_faces.get(who)
        if faces and not self._grid:
            result += (Span(f"  (rolled {faces})", "muted"),)
        return result, is_miss

    def _show_fields(self, active_fields: set[RollField]) -> None:
        self._unfilled = [field for field in self.fields if field in active_fields and field.needs_value]
        self._visible = active_fields | set(self._totals.values())
        for field in self.fields:
            if not self._grid or self._grid.is_laid_out(field):
                field.setVisible(field in self._visible)
                set_style_property(field.widget, "wrong", bool(field.error))
        problems = (field.error or field.warning for field in self.fields if field in active_fields)
        set_text_or_hide(self.message, next(filter(None, problems), ""))
        self.roll_button.setVisible(any(field.roll_dice for field in self._unfilled))
        if self._grid:
            self._grid.fit()
        self.size_changed.emit()

    def _roll_unfilled(self) -> None:
        for field in list(self._unfilled):
            if field in self._unfilled:  # each roll updates the list: after a miss, the damage is not needed
                field.roll()
        if not any(self._fields_of.values()):
            self.on_enter()
        elif not self._offer_next_choice():
            self._apply_button.setFocus()

    def _offer_next_choice(self) -> bool:
        """Move to the next choice that a player has still to be offered, and return whether there is one."""
        for who, fields in self._fields_of.items():
            profile = self._scene.fight.profiles[who]
            for field in fields:
                is_open = (
                    field.value in (None, field.spec.initial) and field in self._visible and field not in self._offered
                )
                if is_open and field.spec.chosen_by_target and profile.side.is_party:
                    hint = f"{profile.name[:30]} chooses “{field.spec.label[:40]}”. {field.keys_hint}"
                    set_text_or_hide(self.hint, hint)
                    self.size_changed.emit()
                    self._focus(field)
                    return True
        return False

    def on_enter(self) -> None:
        """Move to the next unfilled field, and then to each player's choice. After those, apply the hit."""
        pending = self.refresh()
        self._offered.update(field for field in self.fields if field.is_focused)
        if self._unfilled:
            self._focus_unfilled()
        elif not self._offer_next_choice():
            self._on_done(pending)

    def _apply(self) -> None:
        pending = self.refresh()
        if self._unfilled:
            self._focus_unfilled()
        else:
            self._on_done(pending)

    def _focus_unfilled(self) -> None:
        """Move on to the next unfilled field, wrapping round. Stay in a field that has an error."""
        focused = next((field for field in self.fields if field.is_focused), None)
        start = self.fields.index(focused) if focused else 0
        onward = (field for field in self.fields[start:] if field is not focused or field.error)
        self._focus(next((field for field in onward if field in self._unfilled), self._unfilled[0]))

    def _move_focus(self, start: RollField, step: int) -> None:
        """Move up or down the field's column of the grid, or through all the fields if it is in no column."""
        visible = [field for field in self.fields if field in self._visible]
        column = [field for field in visible if field.spec.path == start.spec.path]
        fields = column if len(column) > 1 else visible
        self._focus(fields[(fields.index(start) + step) % len(fields)])

    def _focus(self, field: RollField) -> None:
        if self._grid:
            self._grid.scroll_to(field)
        field.widget.setFocus(Qt.FocusReason.TabFocusReason)
