"""The prompt for rolls and splits: one line for one target, a grid for several, each result shown as it is typed."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, reduce
from random import Random
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QScrollArea, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import Roll, roll, roll_from_spec
from gritkeeper.domain.damage.hit import hit_total, merge_parts
from gritkeeper.domain.damage.notation import Formula, PartFormula, parse_formula
from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.ruleset.prompts import Plan, PromptField
from gritkeeper.domain.values import MAX_NUMBER, Inputs
from gritkeeper.pending.pending_action import PendingHit
from gritkeeper.ui.board.hit.choice_prompt import Prompt
from gritkeeper.ui.board.hit.receipt_card import in_sum
from gritkeeper.ui.board.hit.roll_field import RollField
from gritkeeper.ui.widgets.basic import Item, button, hbox, label, restyle, say, scrolling, vbox
from gritkeeper.ui.widgets.rich_label import RichLabel
from gritkeeper.ui.widgets.theme import STRONG, font, metrics

_RESULT_WIDTH, _TALLEST_GRID = 330, 330
_EXPLOSIONS = PromptField((), "On a crit, explosions", if_empty="0", minimum=0)


def _nested(fields: Iterable[RollField]) -> Inputs:
    inputs: dict[str, Any] = {}
    for field in fields:
        if field.value is not None and not (field.blank.omit_if_unchanged and field.value == field.blank.initial):
            *outer, key = field.blank.path
            reduce(lambda inner, step: inner.setdefault(step, {}), outer, inputs)[key] = field.value
    return inputs


class RollPrompt(Prompt):
    filled = Signal(object, object)  # the blow so far, and the targets whose results are known

    def __init__(
        self,
        parent: QWidget,
        scene: Scene,
        blow: PendingHit,
        plans: dict[int, Plan],
        then: Callable[[PendingHit], None],
    ) -> None:
        self._scene, self._blow, self._plans, self._then = scene, blow, plans, then
        self._formula: Formula = parse_formula(blow.formula) if blow.attack and blow.roll is None else ()
        self._dice = Random(blow.seed)
        self._shared: dict[object, RollField] = {}
        self._of = {who: [self._field(who, blank) for blank in plan.fields] for who, plan in plans.items()}
        self._exploded: dict[PartFormula, int] = {}  # in the parts that the app rolled
        self._mark = next(
            (plan.explosions_input for plan in plans.values() if plan.explosions_input and self._formula), ""
        )
        self._explosions = [RollField(_EXPLOSIONS._replace(initial=blow.marks.get(self._mark)))] if self._mark else []
        self._totals = {at: self._total_field(part) for at, part in enumerate(self._formula) if part.has_dice}
        self.results = {who: RichLabel() for who in plans}
        self._notes: dict[int, QLabel] = {}
        self.message = label("", "harm", font(13))
        self.roller = button("Roll it for me" if len(plans) == 1 else "Roll the rest", self._roll_the_rest)
        self._apply = button("Apply", self._apply_now, "primary")
        self._grid: QScrollArea | None = None
        self._wanting: list[RollField] = []
        self._offered: set[RollField] = set()  # the players' choices that Enter has passed
        self.hint = label("", "guard", font(13))
        self.fields: list[RollField] = []
        body = self._one_line() if len(plans) == 1 else self._lines()
        super().__init__(parent, self._title(), *body, self.hint, self.message, hbox(self._apply, self.roller, None))
        self.message.hide()
        self.hint.hide()
        for field in self.fields:
            field.changed.connect(self.read)
            field.stepped.connect(partial(self._step, field))
        self.read()
        # What is typed first is a real roll. It must replace the app's roll, and not a DC or a TN that comes before it.
        rolled = (field for field in self.fields if field.faces)
        shown = (each.widget for each in (*self._wanting, *rolled, *self.fields) if not each.isHidden())
        self.setFocusProxy(next(shown, self._apply))

    def _field(self, who: int, blank: PromptField) -> RollField:
        """Those who do not roll their own have it rolled already; typing over it takes real dice."""
        scene = self._scene
        key = (scene.fight.profiles[who].ruleset, blank.path)
        if blank.shared and key in self._shared:
            return self._shared[key]
        conditions = [kind.name for kind in scene.ruleset_of(who).catalogue if not kind.missing_input(None, None)]
        field = RollField(blank, conditions, partial(roll_from_spec, blank.roll, self._dice) if blank.roll else None)
        thrower = who if blank.rolled_by == "target" else self._blow.by
        if thrower is None or not scene.fight.profiles[thrower].player_rolls_dice:
            field.roll()
        return self._shared.setdefault(key, field) if blank.shared else field

    def _total_field(self, part: PartFormula) -> RollField:
        asks_more = any(plan.fields for plan in self._plans.values())
        words = f"{'Damage' if asks_more else 'Total'}, {' '.join(part.type_and_tags) or 'untyped'}"
        if self._blow.heals:
            words = "Healing"
        return RollField(PromptField((), words, minimum=0), roller=partial(self._roll_part, part))

    def _roll_part(self, part: PartFormula) -> tuple[int, str]:
        rolled = roll((part,))
        self._exploded[part] = rolled.explosions
        for field in self._explosions:
            field.write(sum(self._exploded.values()))
        return min(MAX_NUMBER, hit_total(rolled.hit)), rolled.faces

    def _title(self) -> str:
        fight, blow = self._scene.fight, self._blow
        questions = dict.fromkeys(plan.question for plan in self._plans.values() if plan.question)
        if questions or not blow.attack or blow.by is None:
            theirs = any(blank.rolled_by == "target" for plan in self._plans.values() for blank in plan.fields)
            is_rolling = blow.by and not theirs and (blow.attack or blow.as_attack)
            whose = f"{fight.profiles[blow.by].name} → " if blow.by and is_rolling else ""
            asked = next(iter(questions)) if len(questions) == 1 else "the rolls" if questions else blow.caption
            return f"{whose}{fight.label_for(list(self._plans))}: {asked}"
        return f"{fight.profiles[blow.by].name} rolls {blow.attack.name}: {blow.formula}"

    def _heading(self) -> list[Item]:
        if not any(plan.question for plan in self._plans.values()):
            return []
        return [label(self._blow.full_caption(self._scene)[:90], "guard", font(13))]

    def _one_line(self) -> list[Item]:
        [(who, plan)] = self._plans.items()
        # As at the table: the roll to hit, then the damage, then what follows from them.
        rolls = [field for field in self._of[who] if field.blank.kind == "number" and not field.blank.if_empty]
        rest = [field for field in self._of[who] if field not in rolls]
        self.fields = [*rolls, *self._totals.values(), *self._explosions, *rest]
        self.results[who].setMinimumWidth(_RESULT_WIDTH + 60)
        if plan.note:
            self._notes[who] = label(plan.note, face=font(14, STRONG), wrap=len(plan.note) > 70)
        lines = [hbox(*line, None, gap=14) for line in (self.fields[: -len(rest) or None], rest) if line]
        return [*self._heading(), *self._notes.values(), *lines, self.results[who]]

    def _lines(self) -> list[Item]:
        common = [*self._shared.values(), *self._totals.values(), *self._explosions]
        self.fields, grid = list(common), QGridLayout()
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(3)
        grid.setContentsMargins(0, 4, 0, 4)
        own = {who: [field for field in fields if not field.blank.shared] for who, fields in self._of.items()}
        last = 1 + max(map(len, own.values()))
        for at, (who, fields) in enumerate(own.items()):
            name = metrics(14, STRONG).elidedText(
                self._scene.fight.profiles[who].name, Qt.TextElideMode.ElideRight, 150
            )
            grid.addWidget(label(name, face=font(14, STRONG)), 2 * at, 0)
            for column, field in enumerate(fields, 1):
                grid.addWidget(field, 2 * at, column, Qt.AlignmentFlag.AlignRight)
            self.results[who].setFixedWidth(_RESULT_WIDTH)
            grid.addWidget(self.results[who], 2 * at, last)
            if self._plans[who].note:
                self._notes[who] = label(self._plans[who].note, "muted", font(12))
                grid.addWidget(self._notes[who], 2 * at + 1, 1, 1, last)
            self.fields += fields
        self._grid = scrolling(vbox(grid))
        return [*self._heading(), hbox(*common, None, gap=14), self._grid]

    def take_over(self, old: Prompt, typing: QWidget | None, replaces: bool) -> None:
        theirs = list(old.fields) if isinstance(old, RollPrompt) else []
        for field in self.fields:
            if same := next((each for each in theirs if each.blank[:2] == field.blank[:2]), None):
                theirs.remove(same)
                if field not in self._explosions or field.blank == same.blank:  # else the tray has just set it
                    field.copy(same)
                if same.widget is typing:
                    self._go_to(field)
                    if isinstance(field.widget, QLineEdit):
                        field.widget.selectAll() if replaces else field.widget.end(False)

    def stops(self) -> list[QWidget]:
        return [*(field.widget for field in self.fields), self._apply, self.roller]

    def _with_totals(self, missing: int) -> PendingHit:
        if not self._formula:
            return self._blow
        parts = []
        for at, part in enumerate(self._formula):
            called = self._totals[at].value if at in self._totals else hit_total(roll((part,)).hit)
            parts.append(part.as_part(called if isinstance(called, int) else missing))
        faces = "; ".join(field.faces for field in self._totals.values() if field.faces)
        explosions = sum(field.value for field in self._explosions if isinstance(field.value, int))
        marks = {key: value for key, value in self._blow.marks.items() if key != self._mark}  # its field speaks for it
        return replace(self._blow, roll=Roll(merge_parts(parts), faces, explosions), marks=marks)

    def read(self) -> PendingHit:
        """Shows the results so far, and notes which fields are still wanting."""
        untotalled = [field for field in self._totals.values() if field.is_wanting]
        # Until the damage is called, a huge hit stands in: if that does nothing, nobody need roll.
        blow, in_use, known, missed = self._with_totals(MAX_NUMBER), {*self._totals.values(), *self._explosions}, [], []
        for who, fields in self._of.items():
            plan = self._current_plan(blow, who)
            paths = {blank.path for blank in plan.fields if not blank.is_inactive}
            fields = [field for field in fields if field.blank.path in paths]
            in_use.update(fields)
            faces = "; ".join(field.faces for field in fields if field.faces)
            blow = replace(blow.with_answer(who, _nested(fields)), answer_faces={**blow.answer_faces, who: faces})
            result: Phrase = (Span(plan.question, "muted"),) if self._grid else ()
            if not any(field.is_wanting for field in fields):
                result, misses = self._result(blow, who, bool(untotalled))
                known += [who] * (not untotalled)
                missed += [who] * misses
            self.results[who].fill(result)
        if len(missed) == len(self._of):
            blow, in_use = replace(blow, roll=self._with_totals(0).roll), in_use - set(untotalled)
        self._show(in_use)
        self.filled.emit(blow, tuple(known))
        return blow

    def _current_plan(self, blow: PendingHit, who: int) -> Plan:
        """Return the plan under the answers so far, and bring the note and the fields' dice up to date with it."""
        fields = self._of[who]
        plan = blow.with_answer(who, _nested(fields)).plan_for(self._scene, who)
        if who in self._notes:
            self._notes[who].setText(plan.note)
        blanks = {blank.path: blank for blank in plan.fields}
        for field in fields:
            blank = blanks.get(field.blank.path)
            if blank and blank.roll and blank.roll != field.blank.roll:
                field.change_dice(blank, partial(roll_from_spec, blank.roll, self._dice))
                plan = blow.with_answer(who, _nested(fields)).plan_for(self._scene, who)
        return plan

    def _result(self, blow: PendingHit, who: int, untotalled: bool) -> tuple[Phrase, bool]:
        """In words, and whether it comes to nothing whatever the damage."""
        assert blow.roll is not None
        lines, thrown = self._scene.preview(blow.to_command(self._scene, [who])).lines, blow.answer_faces.get(who)
        misses = bool(self._of[who]) and not lines[0].landed and lines[0].receipt[0].points == hit_total(blow.roll.hit)
        if untotalled and not misses:
            return (Span("It hits. Now enter the damage." if self._of[who] else "", "muted"),), False
        faces = [Span(f"  (rolled {thrown})", "muted")] if thrown and not self._grid else []
        return (*in_sum(lines), *faces), misses

    def _show(self, in_use: set[RollField]) -> None:
        self._wanting = [field for field in self.fields if field in in_use and field.is_wanting]
        for field in self.fields:
            field.setVisible(field in in_use or field in self._totals.values())
            restyle(field.widget, "wrong", bool(field.fault))
        say(
            self.message,
            next(filter(None, (field.fault or field.doubt for field in self.fields if field in in_use)), ""),
        )
        self.roller.setVisible(any(field.roller for field in self._wanting))
        if self._grid:
            page = self._grid.widget()
            assert page is not None
            needed = page.sizeHint()
            self._grid.setFixedSize(needed.width() + 12, min(_TALLEST_GRID, needed.height()))
        self.reshaped.emit()

    def _roll_the_rest(self) -> None:
        for field in list(self._wanting):
            if field in self._wanting:  # a miss makes the damage needless
                field.roll()
        if not any(self._of.values()):
            self.enter()
        elif not self._offer_choice():
            self._apply.setFocus()

    def _offer_choice(self) -> bool:
        """Move to the next choice that a player has still to be offered, and return whether there is one."""
        for who, fields in self._of.items():
            profile = self._scene.fight.profiles[who]
            for field in fields if profile.side.is_party else ():
                if (
                    field.blank.chosen_by_target
                    and field.value is None
                    and not (field.isHidden() or field in self._offered)
                ):
                    say(self.hint, f"{profile.name[:30]} chooses “{field.blank.label}”. Enter: {field.blank.if_empty}.")
                    self.reshaped.emit()
                    self._go_to(field)
                    return True
        return False

    def enter(self) -> None:
        """Move to the next field that is wanting, and then to each player's choice. After those, the hit lands."""
        blow = self.read()
        self._offered.update(field for field in self.fields if field.widget.hasFocus())
        if self._wanting:
            self._go_to_wanting()
        elif not self._offer_choice():
            self._then(blow)

    def _apply_now(self) -> None:
        blow = self.read()
        if self._wanting:
            self._go_to_wanting()
        else:
            self._then(blow)

    def _go_to_wanting(self) -> None:
        at = next((at for at, field in enumerate(self.fields) if field.widget.hasFocus()), -1)
        later = (field for field in self._wanting if self.fields.index(field) >= at + (not field.fault))
        self._go_to(next(later, self._wanting[0]))

    def _step(self, start: RollField, by: int) -> None:
        """Up or down a column of the grid."""
        shown = [field for field in self.fields if not field.isHidden()]
        column = [field for field in shown if field.blank.path == start.blank.path]
        ring = column if len(column) > 1 else shown
        self._go_to(ring[(ring.index(start) + by) % len(ring)])

    def _go_to(self, field: RollField) -> None:
        field.widget.setFocus(Qt.FocusReason.TabFocusReason)
        if self._grid and self._grid.isAncestorOf(field):
            self._grid.ensureWidgetVisible(field)
