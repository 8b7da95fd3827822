"""The tray's controls for the next hit: its attacker and type, a ruleset's marks, pierce, Half, Heal and others."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import create_model
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.damage import ENVIRONMENT
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.values import FormField, Signed, Value
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.pending.hit_marks import PIERCE, HitMark, hit_marks
from gritkeeper.ui.actions.key_hints import with_key_hints
from gritkeeper.ui.widgets.controls import MenuButton, add_checkable, button, button_text
from gritkeeper.ui.widgets.labels import label, set_style_property
from gritkeeper.ui.widgets.layouts import clear_layout, hbox

_MAX_NUMBER_ON_MENU = 12
_LABEL_WIDTH, _MAX_MARK_WIDTH, _SLACK = 40, 150, 16
_MAX_BUTTONS = 3  # with more than this, counting Attack and Pierce, the rulesets' own marks share one menu


def _menu_button(options: Callable[[], Mapping[Any, str]], choose: Callable[[Any], None], tip: str = "") -> MenuButton:
    def fill(menu: QMenu) -> None:
        for value, text in options().items():
            menu.addAction(button_text(text), partial(choose, value))

    return MenuButton(fill, tip)


def _toggle_button(text: str, toggle: Callable[[], None], tip: str) -> QPushButton:
    toggle_button = with_key_hints(button(text, toggle), tip)
    toggle_button.setCheckable(True)
    return toggle_button


class MarksBar(QWidget):
    changed = Signal()
    prompt_mark_changed = Signal()  # a mark has changed that also applies to a hit whose prompt is open

    def __init__(self, scene: Scene, builder: ActionBuilder) -> None:
        super().__init__()
        self._scene, self._builder = scene, builder
        self.attacker_menu = _menu_button(self._attackers, partial(self.override, "by"))
        with_key_hints(self.attacker_menu, "Who deals the next hit{from}")
        self.type_menu = _menu_button(  # the tray lays it out, beside the number chips
            lambda: {type_: type_ or "untyped" for type_ in builder.selectable_types},
            partial(self.override, "type"),
            "The type of a plain number. Tab changes it while you type. With “type?”, you are asked if it matters.",
        )
        tip = "Halve the next hit. Or mark single rows{half}."
        self.half = _toggle_button("Half", partial(self._toggle, "half"), tip)
        self.half.clicked.connect(self.prompt_mark_changed)
        tip = "The next amount heals. So does typing + first."
        self.heal = _toggle_button("Heal", partial(self._toggle, "heal"), tip)
        tip = "The next amount is temporary health. So is +5 temp."
        self.temp = _toggle_button("Temp", partial(self._toggle, "temp"), tip)
        tip = "The next hit is plain damage, with no roll to hit or defend{direct}"
        self.direct = _toggle_button("Direct", self.toggle_direct, tip)
        tip = "Plain numbers are attacks, with their rolls, until you turn it off{attacking}"
        self.attack = _toggle_button("Attack", self.toggle_attack, tip)
        self._marks_menu = with_key_hints(MenuButton(self.fill_marks_menu, ""), "Each game's own marks{marks}")
        self._marks_menu.setText("Marks")
        self._rulesets: list[AnyRuleset] = []
        self._room = 0
        self._own_marks: dict[str, HitMark] = {}
        self.inputs: dict[str, QPushButton] = {}  # the button of each of those
        self._input_row = hbox(gap=6)
        marks = (self._marks_menu, self._input_row, self.attack, self.direct, self.half, self.heal, self.temp)
        self.setLayout(hbox(label("From", "muted"), self.attacker_menu, *marks, gap=6))

    def override(self, key: Literal["by", "type"], value: int | str | None) -> None:
        self._builder.marks.overrides[key] = value
        self.changed.emit()

    def set_input(self, name: str, value: Any) -> None:
        mark, inputs = self._own_marks[name], self._builder.marks.inputs
        for each in mark.names:
            inputs.pop(each, None)
            if value != mark.default:
                inputs[each] = value
        self.changed.emit()
        self.prompt_mark_changed.emit()

    @property
    def explosions_input(self) -> str | None:
        """The name of the mark that counts exploded dice, if a ruleset in play has one."""
        return next((name for name, mark in self._own_marks.items() if mark.form_field.counts_explosions), None)

    def refresh(self) -> None:
        builder, marks = self._builder, self._builder.marks
        self._update_input_buttons()
        attacker = ENVIRONMENT if builder.attacker is None else self._scene.fight.profiles[builder.attacker].name
        self.attacker_menu.setText(button_text(attacker, 104))
        self.attacker_menu.setAccessibleName(f"From: {attacker}")
        set_style_property(self.attacker_menu, "set", "by" in marks.overrides)
        type_ = "type?" if len(builder.possible_types) > 1 else builder.damage_type or "untyped"
        self.type_menu.setText(button_text(type_, 100))
        self.type_menu.setAccessibleName(f"Damage type: {type_}")
        set_style_property(self.type_menu, "set", "type" in marks.overrides)
        set_style_property(self._marks_menu, "set", bool(marks.inputs.keys() - {PIERCE}))
        for name, input_button in self.inputs.items():
            mark = self._own_marks[name]
            if mark.is_switch:
                input_button.setChecked(name in marks.inputs)
            else:
                input_button.setText(button_text(mark.describe(mark.value_in(marks.inputs)), _MAX_MARK_WIDTH))
                set_style_property(input_button, "set", name in marks.inputs)
        self.attack.setChecked(builder.amounts_are_attacks)
        self.direct.setChecked(marks.direct)
        self.half.setChecked(marks.half)
        self.heal.setChecked(marks.heal)
        self.temp.setChecked(marks.temp)

    def fit_to(self, room: int) -> None:
        """Give the rulesets' own marks a button each if there is room for that, and one menu otherwise."""
        self._room = room
        own = [button for name, button in self.inputs.items() if name != PIERCE]
        others = (self.attacker_menu, self.attack, self.direct, self.half, self.heal, self.temp)
        needed = sum(
            each.sizeHint().width() + 6
            for each in (*self.inputs.values(), *others)
            if each in own or not each.isHidden()
        )
        is_crowded = len(self.inputs) + self._builder.has_attack_rolls > _MAX_BUTTONS or needed + _LABEL_WIDTH > room
        if len(own) == 1 and own[0].sizeHint().width() <= self._marks_menu.sizeHint().width() + _SLACK:
            is_crowded = False  # the menu would save next to nothing
        self._marks_menu.setVisible(bool(own) and is_crowded)
        for own_button in own:
            own_button.setVisible(not is_crowded)

    def _update_input_buttons(self) -> None:
        """Follow the games in play. One whose definition has changed is a new ruleset with the old id."""
        if (rulesets := self._builder.rulesets) == self._rulesets:
            return
        self._rulesets, own_marks = rulesets, hit_marks(rulesets)
        self.attack.setVisible(self._builder.has_attack_rolls)
        if own_marks != self._own_marks:
            inputs, old_marks = self._builder.marks.inputs, self._own_marks
            self._own_marks = own_marks
            kept = [name for key, mark in own_marks.items() if mark == old_marks.get(key) for name in mark.names]
            self._builder.marks.inputs = {name: value for name, value in inputs.items() if name in kept}
            clear_layout(self._input_row)
            self.inputs = {name: self._button_for(name, mark) for name, mark in own_marks.items()}
            for input_button in self.inputs.values():
                self._input_row.addWidget(input_button)
                input_button.show()
            for first, second in pairwise((self.attacker_menu, *self.inputs.values())):
                QWidget.setTabOrder(first, second)
        self.fit_to(self._room)

    def _button_for(self, name: str, mark: HitMark) -> QPushButton:
        field = mark.form_field
        tip = field.help or field.label
        if mark.is_switch:
            made = button("", partial(self._toggle_input, name), tip=tip)
            made.setCheckable(True)
        else:
            made = MenuButton(partial(self._fill_values_menu, name), tip)
        made.setText(button_text(field.label if mark.is_switch else f"{field.label} 0", _MAX_MARK_WIDTH))
        return made

    def _toggle_input(self, name: str) -> None:
        self.set_input(name, name not in self._builder.marks.inputs)

    def _fill_values_menu(self, name: str, menu: QMenu) -> None:
        mark = self._own_marks[name]
        marked = mark.value_in(self._builder.marks.inputs)
        menu.addAction(button_text(mark.form_field.help or mark.form_field.label, 620)).setEnabled(False)
        for value in (mark.default, *(mark.choices or range(1, _MAX_NUMBER_ON_MENU + 1))):
            text = "none" if value is None else mark.choices.get(value, str(value))
            add_checkable(menu, button_text(text), partial(self.set_input, name, value), value == marked)
        if mark.may_be_negative:
            menu.addAction("Another number…", partial(self._ask_number, name))

    def _ask_number(self, name: str) -> None:
        from gritkeeper.ui.forms.dialog import open_form  # late, for a quicker start

        def mark(values: Any) -> None:
            if name in self._own_marks:
                self.set_input(name, values.number)

        field = FormField(self._own_marks[name].form_field.label, width=6)
        model = create_model("Mark", __base__=Value, number=(Annotated[Signed, field], ...))
        open_form(self, "Mark the next hit", model, {"number": self._builder.marks.inputs.get(name)}, mark, "Mark")

    def fill_marks_menu(self, menu: QMenu) -> None:
        for name, mark in self._own_marks.items():
            text = button_text(mark.form_field.label)
            if mark.is_switch:
                add_checkable(menu, text, partial(self._toggle_input, name), name in self._builder.marks.inputs)
            else:
                self._fill_values_menu(name, menu.addMenu(text) if len(self._own_marks) > 1 else menu)
        if not self._own_marks:
            menu.addAction("This game has no marks of its own").setEnabled(False)

    def toggle_attack(self) -> None:
        self._builder.amounts_are_attacks = not self._builder.amounts_are_attacks
        self.changed.emit()

    def toggle_direct(self) -> None:
        self._toggle("direct")
        self.prompt_mark_changed.emit()

    def _attackers(self) -> dict[int | None, str]:
        fight = self._scene.fight
        return {None: ENVIRONMENT, **{who: fight.profiles[who].name for who in fight.lineup}}

    def _toggle(self, mark: str) -> None:
        marks = self._builder.marks
        is_on = not getattr(marks, mark)
        if mark in ("heal", "temp"):
            marks.heal = marks.temp = False
        setattr(marks, mark, is_on)
        self.changed.emit()
