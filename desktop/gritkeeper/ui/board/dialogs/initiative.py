"""The dialogs that set everyone's initiative. Enter moves to the next empty field."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.damage.notation import NotationError, parse_points
from gritkeeper.domain.fight.initiative import TURN_ORDERS, Initiatives, initiatives_of
from gritkeeper.domain.profile import Initiative
from gritkeeper.domain.values import copy_with
from gritkeeper.pending.new_combatants import roll_initiative
from gritkeeper.ui.board.dialogs.initiative_text import INITIATIVE_HELP, initiative_text, parse_initiatives
from gritkeeper.ui.board.dialogs.turn_menu import turn_name
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.forms.editors import RollLineEdit, choice_editor
from gritkeeper.ui.forms.form import set_tab_order
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label, set_style_property, set_text_or_hide, tooltip
from gritkeeper.ui.widgets.layouts import LayoutItem, Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.theme import STRONG, font, metrics

_ROWS_AT_ONCE, _MIN_ROW_HEIGHT, _SCROLL_MARGIN = 30, 30, 200
_ADVICE_WITHOUT_NUMBERS = {
    "sides": "All of one side acts, and then all of the other. Nobody rolls.",
    "picked": "At each turn you pick from those who have not acted in the round. Nobody rolls.",
}


class _InitiativeField(RollLineEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.text()[: self.cursorPosition()].lower().endswith("sta"):  # the R of "start" must not roll
            QLineEdit.keyPressEvent(self, event)
        else:
            super().keyPressEvent(event)


class _RollsDialog(ChangeDialog):
    """Has a field for each combatant or group that is no companion, and the dice that the app rolls for them.

    A long list gets its rows as the GM goes down it.
    """

    def __init__(self, parent: QWidget, scene: Scene, title: str, confirm_text: str) -> None:
        super().__init__(parent, title, confirm_text, 440)
        self._scene, fight = scene, scene.fight
        self.fields: dict[int, QLineEdit] = {}  # of the rows that have been made
        self.message = label("", "harm", font(13), wrap=True)
        self._rows = vbox(gap=4)
        leaders = [who for who in fight.lineup if fight.participants[who].leader not in fight.profiles]
        has_extra_turns = any(len(fight.slots_of(who)) > 1 for who in leaders)
        # Players who roll their own dice come first, so that the GM can go straight down the list.
        firsts = (group[0] for group in fight.split_by_group(leaders))
        self._listed = sorted(firsts, key=lambda who: not fight.profiles[who].player_rolls_dice)
        self._waiting_texts = {who: self._present_text(who) for who in self._listed}  # of the rows still to be made
        self._field_width = 120 if has_extra_turns else 84
        self._list = container(self._rows)
        self.formula = QLineEdit(scene.rules.initiative)
        self.formula.setAccessibleName("Initiative dice")
        self.roll_button = button("Roll again", self._roll_again, tip="For all but the players")
        self._dice = container(hbox(label("Enemies roll", "muted"), self.formula, self.roll_button))

    def _lay_out_list(self, *below: LayoutItem, under: Sequence[LayoutItem]) -> None:
        self._add_rows(max(_ROWS_AT_ONCE, self.screen().size().height() // _MIN_ROW_HEIGHT))  # more than fit in view
        self.lay_out(self._list, *below, under=under)
        self.body.verticalScrollBar().valueChanged.connect(self._on_scrolled)

    def _on_scrolled(self, position: int) -> None:
        if self._waiting_texts and position > self.body.verticalScrollBar().maximum() - _SCROLL_MARGIN:
            self._add_rows(_ROWS_AT_ONCE)

    def _add_rows(self, count: int) -> None:
        last_field = list(self.fields.values())[-1:]
        added = list(islice(self._waiting_texts, count))
        for who in added:
            self._add_row(who)
        if last_field:
            set_tab_order([*last_field, *(self.fields[who] for who in added)])

    def _add_row(self, who: int) -> None:
        fight, field_width = self._scene.fight, self._field_width
        profile, name, turns = fight.profiles[who], turn_name(fight, who), len(fight.slots_of(who))
        field = self.fields[who] = _InitiativeField(partial(self._roll_for, who), "it")
        field.setText(self._waiting_texts.pop(who))
        field.setFixedWidth(field_width)
        field.setAccessibleName(f"Initiative of {name}")
        field.setToolTip(tooltip(INITIATIVE_HELP))
        note = profile.side.capitalize() + (f" · {turns} turns" if turns > 1 else "")
        room = 350 - field_width - metrics(12).horizontalAdvance(note)
        name = metrics(14, STRONG).elidedText(name, Qt.TextElideMode.ElideRight, room)
        labels = label(name, face=font(14, STRONG)), label(note, "muted", font(12))
        self._rows.addLayout(hbox(field, *labels, None, gap=10))
        if self.isVisible():
            for widget in (field, *labels):
                widget.show()  # now, so that the field can take the focus

    def _text_of(self, who: int) -> str:
        return self.fields[who].text() if who in self.fields else self._waiting_texts[who]

    def _set_text(self, who: int, text: str) -> None:
        if who in self.fields:
            self.fields[who].setText(text)
        else:
            self._waiting_texts[who] = text

    def _texts(self) -> Counter[str]:
        """Count the rows still to be made too, or making them would look like typing."""
        waiting = self._waiting_texts.values() if self._list.isVisibleTo(self) else ()
        return super()._texts() + Counter(filter(None, waiting))

    def _present_text(self, who: int) -> str:
        return initiative_text(tuple(initiatives_of(self._scene.fight, who)))

    def _check_formula(self) -> bool:
        try:
            parse_points(self.formula.text())
        except NotationError as error:
            set_text_or_hide(self.refusal, str(error))
            self.formula.setFocus()
        else:
            set_text_or_hide(self.refusal, "")
        set_style_property(self.formula, "wrong", bool(self.refusal.text()))
        return not self.refusal.text()

    def _roll_again(self) -> None:
        profiles = self._scene.fight.profiles
        self._roll_for(*(who for who in self._listed if not profiles[who].player_rolls_dice))

    def _turns_in_field(self, who: int) -> list[Initiative | None]:
        """Return the initiative of each turn as it is typed or, if the field is empty or wrong, as the fight has it."""
        try:
            typed = parse_initiatives(self._text_of(who))
        except ValueError:
            typed = None
        if typed is None:
            return initiatives_of(self._scene.fight, who)
        return list(typed) if isinstance(typed, tuple) else [typed]

    def _fixed_turns(self, who: int) -> list[Initiative]:
        """Return the initiatives that are never rolled: the round's start and end, and the statblock's own."""
        turns, acts_at = self._turns_in_field(who), self._scene.fight.profiles[who].acts_at
        fixed: list[Initiative] = [each for each in turns if isinstance(each, str)]
        return fixed if acts_at is None or acts_at in fixed or len(fixed) == len(turns) else [acts_at, *fixed]

    def _roll_for(self, *combatants: int, keep_numbers: bool = False) -> None:
        if combatants and self._check_formula():
            for who in combatants:
                self._set_text(who, self._rolled_text(who, keep_numbers))

    def _rolled_text(self, who: int, keep_numbers: bool) -> str:
        profile, turns = self._scene.fight.profiles[who], self._turns_in_field(who)
        kept = [each for each in turns if each is not None] if keep_numbers else []
        kept = kept or self._fixed_turns(who)
        rolls = [roll_initiative(self.formula.text(), profile) for _ in turns[len(kept) :]]
        numbers = sorted((each for each in (*kept, *rolls) if isinstance(each, int)), reverse=True)
        starts, ends = ([each for each in kept if each == word] for word in ("start", "end"))
        return initiative_text((*starts, *numbers, *ends))

    def _is_fixed(self, who: int) -> bool:
        return len(self._fixed_turns(who)) == len(self._turns_in_field(who))

    def _focus_next_empty(self, start: int) -> None:
        who = next((who for who in self._listed[start:] if not self._text_of(who)), None)
        if who is None:
            self.confirm.setFocus()
            return
        while who not in self.fields:
            self._add_rows(_ROWS_AT_ONCE)
            self.fit()
        self.fields[who].setFocus()
        self.body.ensureWidgetVisible(self.fields[who])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or not isinstance(focused, QLineEdit):
            super().keyPressEvent(event)
        elif focused is self.formula:
            self._roll_again()
        elif self._check_field(focused):
            self._focus_next_empty(list(self.fields.values()).index(focused) + 1)

    def _check_field(self, field: QLineEdit) -> bool:
        """Return whether the field is empty or valid. If not, say why under its row."""
        problem = ""
        self._rows.removeWidget(self.message)
        try:
            parse_initiatives(field.text())
        except ValueError as error:
            problem = f"Initiative {error}."
            self._rows.insertWidget(list(self.fields.values()).index(field) + 1, self.message)
            field.setFocus()
        set_style_property(field, "wrong", bool(problem))
        if problem or self.message.text():
            set_text_or_hide(self.message, problem)
            self.fit()
        return not problem

    def _typed_initiatives(self) -> dict[int, Initiatives] | None:
        """Return what each field holds, by combatant. If a field or the dice are wrong, show that and return None."""
        if not (all(map(self._check_field, self.fields.values())) and self._check_formula()):
            return None
        return {who: parse_initiatives(self._text_of(who)) for who in self._listed}

    def _save(self, command: Command | None, **rules: str) -> None:
        """Change the campaign's rules, and execute the command. If that is refused, the rules stay as they were."""
        scene = self._scene
        if any(value != getattr(scene.rules, name) for name, value in rules.items()):
            if command:
                scene.preview(command)
            has_new_order = rules.get("turn_order", scene.rules.turn_order) != scene.rules.turn_order
            scene.campaign.rulebook.revise("the turn order" if has_new_order else "the initiative dice", **rules)
        if command:
            scene.execute(command)


class InitiativeDialog(_RollsDialog):
    """Sets the order, and begins a prepared fight. If the GM picks the turns, `pick_first` begins it instead."""

    def __init__(self, parent: QWidget, scene: Scene, pick_first: Callable[[], object]) -> None:
        fight = scene.fight
        super().__init__(parent, scene, "Initiative", "Set the order" if fight.has_begun else "Begin")
        self._pick_first = pick_first
        self.order = choice_editor("Turn order", {text: mode for mode, text in TURN_ORDERS.items()})
        self.order.write(scene.rules.turn_order)
        self.order.widget.setToolTip(tooltip("It applies to the whole campaign"))
        self.advice = label("", "muted", wrap=True)
        self.alternate = QCheckBox("No numbers: the sides alternate")
        self.enemies_first = QCheckBox("Enemies first")
        under: list[LayoutItem] = [self._dice, hbox(self.alternate, self.enemies_first, None, gap=16)]
        under.append(hbox(label("Turn order", "muted"), Stretch(self.order.widget)))
        self._lay_out_list(self.advice, under=under)
        options = self.formula, self.roll_button, self.alternate, self.enemies_first, self.order.widget
        set_tab_order([*self.fields.values(), *options, self.confirm])
        self.alternate.toggled.connect(self._show_options)
        self.order.changed.connect(self._on_order_changed)
        if not fight.has_begun:
            rolled = (who for who in self._listed if not fight.profiles[who].player_rolls_dice or self._is_fixed(who))
            self._roll_for(*rolled, keep_numbers=True)
        self._show_options()
        self._focus_next_empty(0 if self._uses_numbers else len(self._listed))

    @property
    def _uses_numbers(self) -> bool:
        return self.order.read() not in _ADVICE_WITHOUT_NUMBERS

    @property
    def _alternates(self) -> bool:
        return bool(self.order.read() == "initiative" and self.alternate.isChecked())

    def _show_options(self) -> None:
        mode = self.order.read()
        for widget in (self._list, self._dice):
            widget.setVisible(self._uses_numbers)
            widget.setEnabled(not self._alternates)
        set_text_or_hide(self.advice, _ADVICE_WITHOUT_NUMBERS.get(mode, ""))
        self.alternate.setVisible(mode == "initiative")
        self.enemies_first.setVisible(self._alternates or mode == "sides")

    def _on_order_changed(self) -> None:
        self._show_options()
        self.fit()
        self.resize(self.width(), 0)  # it shrinks to what it now holds

    def submit(self) -> bool:
        mode, begin = self.order.read(), not self._scene.fight.has_begun
        if mode == "picked":
            self._save(None, turn_order=mode)
            if begin:
                self.accepted.connect(self._pick_first)
        elif mode == "sides" or self._alternates:
            command = SetTurnOrder(
                alternate=self._alternates,
                by_side=mode == "sides",
                enemies_first=self.enemies_first.isChecked(),
                begin=begin,
            )
            self._save(command, turn_order=mode)
        elif (typed := self._typed_initiatives()) is None:
            return False
        else:
            self._save(SetTurnOrder(initiatives=typed, begin=begin), turn_order=mode, initiative=self.formula.text())
        return True


class RerollDialog(_RollsDialog):
    """Asks for the initiatives of the round that `next_turn` starts. An empty field keeps the last round's."""

    def __init__(self, parent: QWidget, scene: Scene, next_turn: NextTurn) -> None:
        round_ = scene.fight.turn.round + 1
        super().__init__(parent, scene, f"Initiative for round {round_}", f"Start round {round_}")
        self._next_turn = next_turn
        hint = label("An empty field keeps the last round's number.", "muted", font(13))
        self._lay_out_list(under=[self._dice, hint])
        for who in self._listed:
            if scene.fight.profiles[who].player_rolls_dice and not self._is_fixed(who):
                self._set_text(who, "")
        self._roll_again()
        self._focus_next_empty(0)

    def _add_row(self, who: int) -> None:
        super()._add_row(who)
        self.fields[who].setPlaceholderText(self._present_text(who))

    def submit(self) -> bool:
        if (typed := self._typed_initiatives()) is None:
            return False
        given = {who: initiatives for who, initiatives in typed.items() if initiatives is not None}
        self._save(copy_with(self._next_turn, initiatives=given), initiative=self.formula.text())
        return True
