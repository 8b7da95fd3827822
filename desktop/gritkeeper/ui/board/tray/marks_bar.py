"""The tray's controls for the next hit: who deals it, its type, a ruleset's own marks, Direct, Half and Heal."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any, get_args

from pydantic.fields import FieldInfo
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.damage import ENVIRONMENT
from gritkeeper.domain.values import FormField, form_field_of, unwrap_type
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.ui.actions.key_hints import with_key_hints
from gritkeeper.ui.widgets.basic import MenuButton, button, empty, hbox, label, literal, restyle

_MAX_ON_A_MENU, _MAX_BUTTONS = 12, 2


def _chooser(tip: str, options: Callable[[], Mapping[Any, str]], chosen: Callable[[Any], None]) -> MenuButton:
    def fill(menu: QMenu) -> None:
        for value, text in options().items():
            menu.addAction(literal(text), partial(chosen, value))

    return MenuButton(fill, tip)


class MarksBar(QWidget):
    changed = Signal()
    marked = Signal()  # by one that can still change a hit that has been dropped

    def __init__(self, scene: Scene, hand: ActionBuilder) -> None:
        super().__init__()
        self._scene, self._hand = scene, hand
        self.attacker_menu = with_key_hints(
            _chooser("", self._attackers, partial(self.choose, "by")), "Who deals the next hit{from}"
        )
        self.type_menu = _chooser(
            "The type of a plain number. Tab changes it while you type. With “type?”, you are asked if it matters.",
            lambda: {type_: type_ or "untyped" for type_ in hand.selectable_types},
            partial(self.choose, "type"),
        )
        self.half = with_key_hints(
            button("Half", partial(self._toggle, "half")), "Halve the next hit. Or mark single rows{half}."
        )
        self.half.clicked.connect(self.marked)
        self.heal = button("Heal", partial(self._toggle, "heal"), tip="The next amount heals. So does typing + first.")
        self.direct = with_key_hints(
            button("Direct", self.toggle_direct), "The next hit is plain damage, with no roll to hit or defend{direct}"
        )
        self.attack = with_key_hints(
            button("Attack", self.toggle_attack),
            "Plain numbers are attacks, with their rolls, until you turn it off{attacking}",
        )
        self.more = with_key_hints(MenuButton(self.offer_all, ""), "Each game's own marks{marks}")
        self.more.setText("Marks")
        self._rulesets: list[str] = []
        for toggle in (self.attack, self.direct, self.half, self.heal):
            toggle.setCheckable(True)
        self.inputs: dict[str, MenuButton] = {}
        self._fields: dict[str, tuple[FieldInfo, FormField]] = {}
        self._input_row = hbox(gap=6)
        marks = (self._input_row, self.more, self.attack, self.direct, self.half, self.heal)
        self.setLayout(hbox(label("From", "muted"), self.attacker_menu, *marks, gap=6))

    def choose(self, what: str, value: int | str | None) -> None:
        self._hand.marks.overrides[what] = value
        self.changed.emit()

    def set_input(self, key: str, value: Any) -> None:
        inputs = self._hand.marks.inputs
        inputs.pop(key, None)
        if value != self._fields[key][0].default:
            inputs[key] = value
        self.changed.emit()
        self.marked.emit()

    def explosion_mark(self) -> tuple[str, FormField] | None:
        return next(((key, ask) for key, (_, ask) in self._fields.items() if ask.counts_explosions), None)

    def refresh(self) -> None:
        hand = self._hand
        self._offer_inputs()
        attacker = ENVIRONMENT if hand.attacker is None else self._scene.fight.profiles[hand.attacker].name
        self.attacker_menu.setText(literal(attacker, 104))
        self.attacker_menu.setAccessibleName(f"From: {attacker}")
        type_ = "type?" if len(hand.possible_types) > 1 else hand.damage_type or "untyped"
        self.type_menu.setAccessibleName(f"Damage type: {type_}")
        restyle(self.attacker_menu, "set", "by" in hand.marks.overrides)
        self.type_menu.setText(literal(type_, 100))
        restyle(self.type_menu, "set", "type" in hand.marks.overrides)
        restyle(self.more, "set", bool(hand.marks.inputs))
        self.attack.setChecked(hand.amounts_are_attacks)
        for key in self.inputs:
            field, ask = self._fields[key]
            value = hand.marks.inputs.get(key, field.default)
            self.inputs[key].setText(literal(ask.label if value is None else f"{ask.label} {value}"))
            restyle(self.inputs[key], "set", key in hand.marks.inputs)
        self.direct.setChecked(hand.marks.direct)
        self.half.setChecked(hand.marks.half)
        self.heal.setChecked(hand.marks.heal)

    def _offer_inputs(self) -> None:
        if (rulesets := [game.id for game in self._hand.rulesets]) == self._rulesets:
            return
        self._rulesets, self.inputs = rulesets, {}
        self._fields = {
            key: (field, ask)
            for game in self._hand.rulesets
            for key, field in game.actions["damage"].model.model_fields.items()
            if (ask := form_field_of(field)) and ask.in_tray
        }
        empty(self._input_row)
        self.attack.setVisible(self._hand.has_attack_rolls)
        crowded = len(self._fields) + self._hand.has_attack_rolls > _MAX_BUTTONS
        self.more.setVisible(crowded)
        for key, (_, ask) in () if crowded else self._fields.items():
            self.inputs[key] = MenuButton(partial(self._offer_values, key), ask.help)
            self._input_row.addWidget(self.inputs[key])
        for first, second in pairwise((self.attacker_menu, *self.inputs.values())):
            QWidget.setTabOrder(first, second)

    def _offer_values(self, key: str, menu: QMenu) -> None:
        field, ask = self._fields[key]
        menu.addAction(literal(ask.help, 620)).setEnabled(False)
        for value in (field.default, *(get_args(unwrap_type(field.annotation)) or range(1, _MAX_ON_A_MENU + 1))):
            item = menu.addAction("none" if value is None else str(value), partial(self.set_input, key, value))
            item.setCheckable(True)
            item.setChecked(value == self._hand.marks.inputs.get(key, field.default))

    def offer_all(self, menu: QMenu) -> None:
        for key, (_, ask) in self._fields.items():
            self._offer_values(key, menu.addMenu(literal(ask.label)) if len(self._fields) > 1 else menu)
        if menu.isEmpty():
            menu.addAction("This game has no marks of its own").setEnabled(False)

    def toggle_attack(self) -> None:
        self._hand.amounts_are_attacks = not self._hand.amounts_are_attacks
        self.changed.emit()

    def toggle_direct(self) -> None:
        self._toggle("direct")
        self.marked.emit()

    def _attackers(self) -> dict[int | None, str]:
        fight = self._scene.fight
        return {None: ENVIRONMENT, **{who: fight.profiles[who].name for who in fight.lineup}}

    def _toggle(self, mark: str) -> None:
        setattr(self._hand.marks, mark, not getattr(self._hand.marks, mark))
        self.changed.emit()
