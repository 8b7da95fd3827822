"""The prompt for a hit's rolls. It is a form for one target and a grid for several, with live results."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from gritkeeper.domain.damage.receipt import Span
from gritkeeper.domain.ruleset.prompts import Plan
from gritkeeper.pending.pending_action import PendingHit
from gritkeeper.ui.board.hit.choice_prompt import Prompt
from gritkeeper.ui.board.hit.roll_answers import RollAnswers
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


class RollPrompt(Prompt):
    """Lays out the fields of `RollAnswers`, shows their results, and leads the keyboard from each to the next."""

    results_changed = Signal(object, object)  # the hit so far, and the targets whose results are known

    def __init__(
        self, screen: Screen, pending: PendingHit, plans: dict[int, Plan], on_done: Callable[[PendingHit], None]
    ) -> None:
        self._scene, self._pending, self._on_done = screen.scene, pending, on_done
        self._answers = RollAnswers(screen.scene, pending, plans)
        for answer_field in self._answers.answer_fields.values():
            answer_field.picked_by_key.connect(partial(self._focus_next_unfilled_answer, answer_field))
        self.fields: list[RollField] = []  # all of them, in tab order
        self._unfilled: list[RollField] = []  # those that still need a value
        self._offered: set[RollField] = set()  # those that the GM has passed with Enter
        self._visible: set[RollField] = set()
        self._last_results: object = None  # as `results_changed` last gave them
        self.results: dict[int, RichLabel] = {}
        self._notes: dict[int, QLabel] = {}
        self.hint, self.message = label("", "guard", font(13)), label("", "harm", font(13))
        self.roll_button = button("Roll it for me" if len(plans) == 1 else "Roll the rest", self._roll_unfilled)
        self._apply_button = button("Apply", self._apply, "primary")
        self._grid: TargetGrid | None = None
        body = self._lay_out_form() if len(plans) == 1 else self._lay_out_grid()
        if any(plan.question for plan in self._answers.plans.values()):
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

    def _focus_next_unfilled_answer(self, answered: RollField) -> None:
        if any(field is not answered for field in self._unfilled):
            self._focus_unfilled()

    def _title_text(self) -> str:
        fight, pending, plans = self._scene.fight, self._pending, self._answers.plans.values()
        attacker = fight.profiles[pending.by] if pending.by else None
        questions = {plan.question for plan in plans if plan.question}
        if attacker and pending.attack and not questions:
            return f"{attacker.name} rolls {pending.attack.name}: {pending.formula}"
        question = "the rolls" if len(questions) > 1 else next(iter(questions), pending.caption)
        title = f"{fight.label_for(list(self._answers.plans))}: {question}"
        target_rolls = any(
            field.spec.rolled_by == "target" for fields in self._answers.fields_of.values() for field in fields
        )
        is_attack = pending.attack or pending.as_attack
        return f"{attacker.name} → {title}" if attacker and is_attack and not target_rolls else title

    def _lay_out_form(self) -> list[LayoutItem]:
        [(who, plan)] = self._answers.plans.items()
        # The order is that of play: the roll to hit, then the damage, then what follows from them.
        rolls = [
            field for field in self._answers.fields_of[who] if field.spec.kind == "number" and not field.spec.if_empty
        ]
        first_row = [*rolls, *self._answers.damage_fields]
        second_row = [field for field in self._answers.fields_of[who] if field not in rolls]
        self.fields = first_row + second_row
        self.results[who] = RichLabel()
        self.results[who].setMinimumWidth(RESULT_WIDTH + 60)
        if plan.note:
            self._notes[who] = label(plan.note, face=font(14, STRONG), wrap=len(plan.note) > 70)
        return [*self._notes.values(), *_in_rows(first_row), *_in_rows(second_row), self.results[who]]

    def _lay_out_grid(self) -> list[LayoutItem]:
        common = [*self._answers.shared_fields.values(), *self._answers.damage_fields]
        profiles = self._scene.fight.profiles
        own = {
            who: [field for field in fields if field not in common] for who, fields in self._answers.fields_of.items()
        }
        self.fields = [*common, *(field for fields in own.values() for field in fields)]
        self._grid = TargetGrid(
            {who: GridRow(profiles[who].name, own[who], plan.note) for who, plan in self._answers.plans.items()}
        )
        self._grid.rows_added.connect(self.refresh)
        self.results, self._notes = self._grid.results, self._grid.notes
        return [*_in_rows(common), self._grid]

    def copy_entries(self, old: Prompt, focused: QWidget | None, was_selected: bool) -> None:
        old_fields: dict[object, list[RollField]] = {}
        if isinstance(old, RollPrompt):
            for field in old.fields:
                old_fields.setdefault(old._answers.key_of(field), []).append(field)
        for are_choices in (True, False):  # a choice may change dice
            for field in (field for field in self.fields if (field.spec.kind == "choice") == are_choices):
                if matches := old_fields.get(self._answers.key_of(field)):
                    self._copy_entry(matches.pop(0), field, focused, was_selected)
            self.refresh()

    def _copy_entry(self, old: RollField, field: RollField, focused: QWidget | None, was_selected: bool) -> None:
        was_set_by_tray = field in self._answers.explosion_fields and field.spec != old.spec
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

    def focusNextPrevChild(self, forward: bool) -> bool:
        has_moved = super().focusNextPrevChild(forward)
        if self._grid and (field := next((field for field in self.fields if field.is_focused), None)):
            self._grid.scroll_to(field)
        return has_moved

    def refresh(self) -> PendingHit:
        """Show the results of what has been entered so far, and return the hit with those answers."""
        pending, known, active_fields, results, plans = self._answers.work_out(self.results)
        for who, result in self.results.items():
            result.fill(results.get(who, (Span(plans[who].question, "muted"),) if self._grid else ()))
        for who, note in self._notes.items():
            note.setText(plans[who].note)
        self._show_fields(active_fields)
        if (pending, known) != self._last_results:
            self._last_results = pending, known
            self.results_changed.emit(pending, known)
        return pending

    def _show_fields(self, active_fields: set[RollField]) -> None:
        self._unfilled = [field for field in self.fields if field in active_fields and field.needs_value]
        self._visible = active_fields | set(self._answers.totals.values())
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
        if not any(self._answers.fields_of.values()):
            self.on_enter()
        elif not self._offer_next_choice():
            self._apply_button.setFocus()

    def _offer_next_choice(self) -> bool:
        """Move to the next choice that a player has still to be offered, and return whether there is one."""
        for who, fields in self._answers.fields_of.items():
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
