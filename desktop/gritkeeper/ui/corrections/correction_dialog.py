"""Changes, deletes or inserts an entry, with what that would do shown beside it."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QWidget

from gritkeeper.campaign.corrections.replay import Correction
from gritkeeper.campaign.snapshot import Snapshot
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.domain.values import Refusal
from gritkeeper.ui.corrections.command_editor import CommandEditor
from gritkeeper.ui.corrections.consequences import Consequences
from gritkeeper.ui.corrections.editor_factory import editor_for
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.forms.editors import choice_of
from gritkeeper.ui.widgets.basic import button, empty, hbox, label, literal, scrolling, shrinkable, vbox
from gritkeeper.ui.widgets.theme import font

_KINDS = {"A hit": "hit", "Healing": "heal", "A condition": "condition", "Next turn": "turn"}
_NEXT_TURN = "The next turn begins here. If it was begun later, that later Next turn is left out."


class CorrectionDialog(ChangeDialog):
    """For the entry that `past` stands after. It is opened by `edit`, `delete` or `insert`."""

    corrected = Signal(str)

    def __init__(self, parent: QWidget, past: Snapshot) -> None:
        super().__init__(parent, "Delete an entry", "Delete it", 900)
        self._past, self._is_inserting = past, False
        self.slip: CommandEditor | None = None
        self._as_it_was: object = None
        self.consequences = Consequences(past.encounter)
        self._subject = shrinkable(label(_when(past) + past.entry.headline[:200], "muted", font(13)))
        self._slot = vbox()
        self._inputs = vbox(self._subject, self._slot, None, gap=6)
        self._aside = scrolling(vbox(self.consequences, margins=(14, 12)), "consequences")
        self._aside.setMinimumHeight(250)
        columns = hbox(self._inputs, self._aside, gap=18)
        columns.setStretch(0, 11)
        columns.setStretch(1, 9)
        self.lay_out(columns)
        self._page.setStretch(0, 100)
        self._deleter = button("Delete it instead", self._delete_instead)
        self.consequences.changed.connect(self._follow)

    def delete(self) -> None:
        self._inputs.insertWidget(1, shrinkable(label("The entries after it are played again, with their rolls.")))
        self._put(None)
        self.open()

    def edit(self) -> None:
        if (slip := editor_for(self._past, self._past.entry.command)) is None:
            tick = " A tick is corrected at the entry that applied its condition." * any(
                line.event == "hit" for line in self._past.entry.lines
            )
            raise Refusal(f"That entry has nothing to change, but you can delete it.{tick}")
        self._retitle("Correct an entry", "Correct it")
        self.buttons.addButton(self._deleter, QDialogButtonBox.ButtonRole.ResetRole)
        self._put(slip)
        self.open()

    def insert(self, who: int | None, selected: int | None) -> None:
        """The likely targets: whom the past shows, and whom the present does."""
        self._is_inserting = True
        fight = self._past.fight
        if who and (by := fight.active) == who:  # nobody hits themselves
            foes = (each for each in fight.lineup if fight.profiles[each].side.opposes(fight.profiles[who].side))
            who = selected if selected in fight.profiles and selected != by else next(foes, who)
        self._retitle("Insert what was forgotten", "Insert it")
        self._subject.setText(f"After this. {self._subject.text()}")
        self.kind = choice_of(_KINDS if who else {"Next turn": "turn"})
        self.kind.widget.setAccessibleName("What was forgotten")
        self.heading.addWidget(self.kind.widget)
        self.kind.widget.setMinimumWidth(150)
        self.kind.changed.connect(partial(self._insert_one, who or 0))
        self._insert_one(who or 0)
        self.open()

    def _insert_one(self, who: int, *_: object) -> None:
        past, by = self._past, self._past.fight.active
        match self.kind.read():
            case "hit":
                self._put(editor_for(past, DealDamage(targets=(DamageTarget(who=who),), hit=(), by=by)))
            case "heal":
                self._put(editor_for(past, RunAction(action="heal", targets=(who,))))
            case "condition":
                self._put(editor_for(past, ApplyCondition.model_construct(targets=(who,), name="", by=by)))
            case _:
                self._put(CommandEditor(None, lambda *_: NextTurn()))
                self._slot.addWidget(shrinkable(label(_NEXT_TURN)))

    def _delete_instead(self) -> None:
        self._retitle("Delete an entry", "Delete it")
        self._deleter.hide()
        self._put(None)
        self.confirm.setFocus()

    def _retitle(self, title: str, confirm: str) -> None:
        self.setWindowTitle(title)
        self._title.setText(title)
        self.confirm.setText(literal(confirm))

    def _put(self, slip: CommandEditor | None) -> None:
        empty(self._slot)
        self.slip = slip
        if slip:
            self._slot.addWidget(slip)
            slip.show()
            slip.changed.connect(self._read)
            slip.changed.connect(self.fit, Qt.ConnectionType.QueuedConnection)
            slip.changed.connect(self._order_tabs)
            (first := self._order_tabs()).setFocus()
            if isinstance(first, QLineEdit):
                first.selectAll()
            self._as_it_was = None if self._is_inserting else self._command(slip)
        self._read()

    def _order_tabs(self) -> QWidget:
        stops = [*(self.slip.stops() if self.slip else ()), self.confirm]
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)
        return stops[0]

    def _command(self, slip: CommandEditor) -> Command | Refusal | None:
        try:
            return slip.command()
        except Refusal as refusal:
            return refusal

    def _read(self) -> None:
        command = self._command(self.slip) if self.slip else None
        if isinstance(command, Refusal):
            self.consequences.say(str(command), "harm")
        elif self.slip and command in (None, self._as_it_was):
            self.consequences.say(f"{'Change' if command else 'Fill in'} what is on the left, to see what will change.")
        else:
            self.consequences.work_out(Correction(self._past.done, command, self._is_inserting))

    def _follow(self) -> None:
        self.confirm.setEnabled(not self.consequences.is_busy)

    def place(self, refusal: Refusal) -> bool:
        return bool(self.slip and self.slip.form and self.slip.form.object_to(refusal.field, str(refusal)))

    def submit(self) -> bool:
        if self.slip and not (command := self.slip.command(complaining=True)):
            return False
        if self.consequences.replay:
            said = self.consequences.replay.differences
            done = "Inserted." if self._is_inserting else "Corrected." if self.slip else "Deleted."
            self._past.encounter.correct(self.consequences.replay)
            self.corrected.emit(f"{done} {'; '.join(said) or 'The fight would not change'}.")
        return bool(self.consequences.replay or (self.slip and command == self._as_it_was))


def _when(past: Snapshot) -> str:
    return f"Round {past.fight.turn.round}: " if past.fight.has_begun else "Before the fight: "
