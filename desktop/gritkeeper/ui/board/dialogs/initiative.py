"""The dialog that sets everyone's initiative. Enter moves to the next empty field."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.damage.notation import NotationError, parse_formula
from gritkeeper.domain.values import MAX_NUMBER
from gritkeeper.pending.new_combatants import roll_initiative
from gritkeeper.ui.board.table.rows import group_name
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.forms.editors import RollLineEdit, typed_number
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label, set_style_property, set_text_or_hide
from gritkeeper.ui.widgets.layouts import hbox, vbox
from gritkeeper.ui.widgets.theme import STRONG, font, metrics


class InitiativeDialog(ChangeDialog):
    def __init__(self, parent: QWidget, scene: Scene) -> None:
        fight = scene.fight
        super().__init__(parent, "Initiative", "Set the order" if fight.has_begun else "Begin", 440)
        self._scene = scene
        self.fields: dict[int, QLineEdit] = {}
        self.message = label("", "harm", font(13), wrap=True)
        self._rows = vbox(gap=4)
        # Players who roll their own dice come first, so that the GM can go straight down the list.
        groups = fight.split_by_group(fight.lineup)
        for group in sorted(groups, key=lambda group: not fight.profiles[group[0]].player_rolls_dice):
            self._add_row(group[0], group_name(fight, group))
        self.formula = QLineEdit(scene.rules.initiative)
        self.formula.setAccessibleName("Initiative dice")
        self.alternate = QCheckBox("No numbers: the sides alternate")
        self.enemies_first = QCheckBox("Enemies first")
        self.enemies_first.hide()
        self.alternate.toggled.connect(self._on_alternate_toggled)
        self.roll_button = button("Roll again", lambda: self._roll(reroll=True), tip="For all but the players")
        dice = hbox(label("Enemies roll", "muted"), self.formula, self.roll_button)
        self.lay_out(self._rows, under=[dice, hbox(self.alternate, self.enemies_first, None, gap=16)])
        self._roll(reroll=False)
        self._focus_next_empty(0)

    def _add_row(self, who: int, name: str) -> None:
        profile, initiative = self._scene.fight.profiles[who], self._scene.fight.participants[who].initiative
        field = self.fields[who] = RollLineEdit(partial(self._roll_for, who), "it")
        field.setText("" if initiative is None else str(initiative))
        field.setFixedWidth(84)
        field.setAccessibleName(f"Initiative of {name}")
        name = metrics(14, STRONG).elidedText(name, Qt.TextElideMode.ElideRight, 230)
        side = label(profile.side.capitalize(), "muted", font(12))
        self._rows.addLayout(hbox(field, label(name, face=font(14, STRONG)), side, None, gap=10))

    def _on_alternate_toggled(self, alternates: bool) -> None:
        for widget in (*self.fields.values(), self.formula, self.roll_button):
            widget.setEnabled(not alternates)
        self.enemies_first.setVisible(alternates)

    def _check_formula(self) -> bool:
        try:
            parse_formula(self.formula.text())
        except NotationError as error:
            set_text_or_hide(self.refusal, str(error))
            self.formula.setFocus()
        else:
            set_text_or_hide(self.refusal, "")
        set_style_property(self.formula, "wrong", bool(self.refusal.text()))
        return not self.refusal.text()

    def _roll(self, reroll: bool) -> None:
        """Roll for all who do not roll their own. Without `reroll`, fill only empty fields, and only before a fight."""
        fight = self._scene.fight
        if self._check_formula() and (reroll or not fight.has_begun):
            for who, field in self.fields.items():
                if not fight.profiles[who].player_rolls_dice and (reroll or not field.text()):
                    self._roll_for(who)

    def _roll_for(self, who: int) -> None:
        if self._check_formula():
            self.fields[who].setText(str(roll_initiative(self.formula.text(), self._scene.fight.profiles[who])))

    def _focus_next_empty(self, start: int) -> None:
        empty_field = next((field for field in list(self.fields.values())[start:] if not field.text()), None)
        (empty_field or self.confirm).setFocus()
        if empty_field:
            self.body.ensureWidgetVisible(empty_field)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or not isinstance(focused, QLineEdit):
            super().keyPressEvent(event)
        elif focused is self.formula:
            self._roll(reroll=True)
        elif self._check_field(focused):
            self._focus_next_empty(list(self.fields.values()).index(focused) + 1)

    def _check_field(self, field: QLineEdit) -> bool:
        """Return whether the field is empty or has a valid number. If not, say why under its row."""
        number = typed_number(field.text())
        is_valid = number is None or (isinstance(number, int) and abs(number) <= MAX_NUMBER)
        set_style_property(field, "wrong", not is_valid)
        self._rows.removeWidget(self.message)
        if not is_valid:
            self._rows.insertWidget(list(self.fields.values()).index(field) + 1, self.message)
            field.setFocus()
        problem = f"must be within {MAX_NUMBER:,} of 0" if isinstance(number, int) else "must be a whole number"
        set_text_or_hide(self.message, "" if is_valid else f"Initiative {problem}.")
        return is_valid

    def submit(self) -> bool:
        scene, begin = self._scene, not self._scene.fight.has_begun
        if self.alternate.isChecked():
            scene.execute(SetTurnOrder(alternate=True, enemies_first=self.enemies_first.isChecked(), begin=begin))
            return True
        if not (all(map(self._check_field, self.fields.values())) and self._check_formula()):
            return False
        scene.campaign.rulebook.revise("the initiative dice", initiative=self.formula.text())
        typed = {who: typed_number(field.text()) for who, field in self.fields.items()}
        scene.execute(SetTurnOrder.model_validate({"initiatives": typed, "begin": begin}))
        return True
