"""The initiative list: type, Enter, type."""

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
from gritkeeper.ui.forms.editors import RollingLine, typed_number
from gritkeeper.ui.widgets.basic import button, hbox, label, restyle, say, vbox
from gritkeeper.ui.widgets.theme import STRONG, font, metrics


class InitiativeDialog(ChangeDialog):
    def __init__(self, parent: QWidget, scene: Scene) -> None:
        fight = scene.fight
        super().__init__(parent, "Initiative", "Set the order" if fight.has_begun else "Begin", 440)
        self._scene = scene
        self.fields: dict[int, QLineEdit] = {}
        self.message = label("", "harm", font(13), wrap=True)
        self._list = vbox(gap=4)
        # Those who call their own come first, so that the GM goes straight down the list.
        for group in sorted(
            fight.split_by_group(fight.lineup), key=lambda group: not fight.profiles[group[0]].player_rolls_dice
        ):
            self._add_row(group[0], group_name(fight, group))
        self.formula = QLineEdit(scene.rules.initiative)
        self.formula.setAccessibleName("Initiative dice")
        self.alternate = QCheckBox("No numbers: the sides alternate")
        self.enemies_first = QCheckBox("Enemies first")
        self.enemies_first.hide()
        self.alternate.toggled.connect(self._alternating)
        self.roller = button("Roll again", lambda: self._roll(everyone=True), tip="For all but the players")
        dice = hbox(label("Enemies roll", "muted"), self.formula, self.roller)
        self.lay_out(self._list, under=[dice, hbox(self.alternate, self.enemies_first, None, gap=16)])
        self._roll(everyone=False)
        self._focus_next_empty(0)

    def _add_row(self, who: int, name: str) -> None:
        profile, initiative = self._scene.fight.profiles[who], self._scene.fight.participants[who].initiative
        field = self.fields[who] = RollingLine(partial(self._roll_for, who), "it")
        field.setText("" if initiative is None else str(initiative))
        field.setFixedWidth(84)
        field.setAccessibleName(f"Initiative of {name}")
        name = metrics(14, STRONG).elidedText(name, Qt.TextElideMode.ElideRight, 230)
        side = label(profile.side.capitalize(), "muted", font(12))
        self._list.addLayout(hbox(field, label(name, face=font(14, STRONG)), side, None, gap=10))

    def _alternating(self, on: bool) -> None:
        for widget in (*self.fields.values(), self.formula, self.roller):
            widget.setEnabled(not on)
        self.enemies_first.setVisible(on)

    def _formula_is_sound(self) -> bool:
        try:
            parse_formula(self.formula.text())
        except NotationError as error:
            say(self.refusal, str(error))
            self.formula.setFocus()
        else:
            say(self.refusal, "")
        restyle(self.formula, "wrong", bool(self.refusal.text()))
        return not self.refusal.text()

    def _roll(self, everyone: bool) -> None:
        if self._formula_is_sound():
            for who, field in self.fields.items():
                profile = self._scene.fight.profiles[who]
                if not profile.player_rolls_dice and (everyone or not (field.text() or self._scene.fight.has_begun)):
                    self._roll_for(who)

    def _roll_for(self, who: int) -> None:
        if self._formula_is_sound():
            self.fields[who].setText(str(roll_initiative(self.formula.text(), self._scene.fight.profiles[who])))

    def _focus_next_empty(self, start: int) -> None:
        following = next((field for field in list(self.fields.values())[start:] if not field.text()), None)
        (following or self.confirm).setFocus()
        if following:
            self.body.ensureWidgetVisible(following)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        fields, focused = list(self.fields.values()), self.focusWidget()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif focused is self.formula:
            self._roll(everyone=True)
        elif isinstance(focused, QLineEdit):
            if self._is_sound(fields.index(focused), focused):
                self._focus_next_empty(fields.index(focused) + 1)
        else:
            super().keyPressEvent(event)

    def _is_sound(self, place: int, field: QLineEdit) -> bool:
        number = typed_number(field.text())
        sound = number is None or (isinstance(number, int) and abs(number) <= MAX_NUMBER)
        restyle(field, "wrong", not sound)
        self._list.removeWidget(self.message)
        if not sound:
            self._list.insertWidget(place + 1, self.message)
            field.setFocus()
        cause = f"must be within {MAX_NUMBER:,} of 0" if isinstance(number, int) else "must be a whole number"
        say(self.message, "" if sound else f"Initiative {cause}.")
        return sound

    def submit(self) -> bool:
        scene, begin = self._scene, not self._scene.fight.has_begun
        if self.alternate.isChecked():
            scene.execute(SetTurnOrder(alternate=True, enemies_first=self.enemies_first.isChecked(), begin=begin))
            return True
        if not (all(map(self._is_sound, range(len(self.fields)), self.fields.values())) and self._formula_is_sound()):
            return False
        scene.campaign.rulebook.revise("the initiative dice", initiative=self.formula.text())
        typed = {who: typed_number(field.text()) for who, field in self.fields.items()}
        scene.execute(SetTurnOrder.model_validate({"initiatives": typed, "begin": begin}))
        return True
