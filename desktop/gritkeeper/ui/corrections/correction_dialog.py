"""The dialog that changes, deletes or inserts a log entry, and previews the consequences."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from gritkeeper.campaign.corrections.replay import Correction
from gritkeeper.campaign.long_work import LONG
from gritkeeper.campaign.snapshot import Snapshot
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import DealDamage
from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.values import Refusal
from gritkeeper.ui.corrections.command_editor import CommandEditor
from gritkeeper.ui.corrections.editor_factory import command_editor_for
from gritkeeper.ui.corrections.insertable import insertable_commands, likely_target
from gritkeeper.ui.corrections.preview import CorrectionPreview
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.forms.editors import choice_editor
from gritkeeper.ui.forms.form import focus_and_select, set_tab_order
from gritkeeper.ui.widgets.controls import button, button_text
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, clear_layout, scroll_area, vbox
from gritkeeper.ui.widgets.theme import font

_NEXT_TURN_NOTE = "The next turn begins here. If it was begun later, that later Next turn is left out."


class CorrectionDialog(ChangeDialog):
    """Corrects the entry after which the snapshot was taken. Open it with `edit`, `delete` or `insert`."""

    corrected = Signal(str)  # with a summary for the GM
    long_save_started = Signal()

    def __init__(self, parent: QWidget, snapshot: Snapshot) -> None:
        super().__init__(parent, "Delete an entry", "Delete it", 900)
        self._snapshot, self._is_inserting = snapshot, False
        self.editor: CommandEditor | None = None
        self._unedited: Command | Refusal | None = None  # what the editor gave before any edit
        self.preview = CorrectionPreview(snapshot.encounter, snapshot.done)
        when = f"Round {snapshot.fight.turn.round}: " if snapshot.fight.has_begun else "Before the fight: "
        command = snapshot.entry.command
        others = len(command.targets) - 1 if isinstance(command, DealDamage) else 0
        headline = snapshot.entry.headline[:200] + (f", and {pluralize(others, 'other target')}" if others else "")
        self._entry_label = shrinkable(label(when + headline, "muted", font(13)))
        self._editor_layout = vbox()
        self._inputs = vbox(self._entry_label, self._editor_layout, None, gap=6)
        preview_area = scroll_area(vbox(self.preview, margins=(14, 12)), "consequences")
        preview_area.setMinimumHeight(250)
        self.lay_out(Stretch(self._inputs, 100), beside=preview_area)
        self._delete_button = button("Delete it instead", self._delete_instead)
        self.preview.changed.connect(lambda: self.confirm.setEnabled(not self.preview.is_busy))

    def delete(self) -> None:
        self._inputs.insertWidget(1, shrinkable(label("The entries after it are played again, with their rolls.")))
        self._set_editor(None)
        self.open()

    def edit(self) -> None:
        editor = command_editor_for(self._snapshot, self._snapshot.entry.command)
        if editor is None:
            has_tick = any(line.event == "hit" for line in self._snapshot.entry.lines)
            advice = " A tick is corrected at the entry that applied its condition." if has_tick else ""
            raise Refusal(f"That entry has nothing to change, but you can delete it.{advice}")
        self._retitle("Correct an entry", "Correct it")
        self.buttons.addButton(self._delete_button, QDialogButtonBox.ButtonRole.ResetRole)
        self._set_editor(editor)
        self.open()

    def insert(self, who: int | None, selected_now: int | None) -> None:
        """Open the dialog to insert an entry. Its target starts as `who`, who is selected in the snapshot."""
        self._is_inserting = True
        fight = self._snapshot.fight
        self._retitle("Insert what was forgotten", "Insert it")
        self._entry_label.setText(f"After this. {self._entry_label.text()}")
        commands = insertable_commands(self._snapshot, likely_target(fight, who, selected_now))
        self.kind = choice_editor("What was forgotten", commands)
        self.heading.addWidget(self.kind.widget)
        self.kind.widget.setMinimumWidth(180)
        self.kind.changed.connect(self._show_chosen_kind)
        self._show_chosen_kind()
        self.open()

    def _show_chosen_kind(self, *_: object) -> None:
        command = self.kind.read()
        if isinstance(command, NextTurn):
            self._set_editor(CommandEditor(None, lambda *_: command))
            self._editor_layout.addWidget(shrinkable(label(_NEXT_TURN_NOTE)))
        else:
            self._set_editor(command_editor_for(self._snapshot, command))

    def _delete_instead(self) -> None:
        self._retitle("Delete an entry", "Delete it")
        self._delete_button.hide()
        self._set_editor(None)
        self.confirm.setFocus()

    def _retitle(self, title: str, confirm_text: str) -> None:
        self.setWindowTitle(title)
        self._title.setText(title)
        self.confirm.setText(button_text(confirm_text))

    def _set_editor(self, editor: CommandEditor | None) -> None:
        """Show the editor for the entry's new command. None means that the entry is to be deleted."""
        clear_layout(self._editor_layout)
        self.editor = editor
        if editor:
            self._editor_layout.addWidget(editor)
            editor.show()
            editor.changed.connect(self._update_preview)
            editor.changed.connect(self.fit, Qt.ConnectionType.QueuedConnection)
            editor.changed.connect(lambda: set_tab_order(self._in_tab_order()))
            set_tab_order(self._in_tab_order())
            focus_and_select(self._in_tab_order()[0])
            self._unedited = None if self._is_inserting else self._edited_command()
        self._update_preview()

    def _in_tab_order(self) -> list[QWidget]:
        return [*self.editor.in_tab_order(), self.confirm] if self.editor else [self.confirm]

    def _edited_command(self) -> Command | Refusal | None:
        try:
            return self.editor.command() if self.editor else None
        except Refusal as refusal:
            return refusal

    def _update_preview(self) -> None:
        command = self._edited_command()
        if isinstance(command, Refusal):
            self.preview.show_message(str(command), "harm")
        elif self.editor and command in (None, self._unedited):
            verb = "Change" if command else "Fill in"
            self.preview.show_message(f"{verb} what is on the left, to see what will change.")
        else:
            self.preview.show_correction(Correction(self._snapshot.done, command, self._is_inserting))

    def show_beside_field(self, refusal: Refusal) -> bool:
        return bool(self.editor and self.editor.form and self.editor.form.show_refusal(refusal))

    def submit(self) -> bool:
        command = self.editor.command(show_errors=True) if self.editor else None
        if self.editor and command is None:
            return False
        replay = self.preview.replay
        if replay is None:
            return command is not None and command == self._unedited  # with nothing edited, the dialog just closes
        differences = "; ".join(replay.differences) or "The fight would not change"
        outcome = "Inserted" if self._is_inserting else "Corrected"
        if replay.entry_count > LONG:
            self.long_save_started.emit()
        self._snapshot.encounter.correct(replay)
        self.corrected.emit(f"{outcome if self.editor else 'Deleted'}. {differences}.")
        return True
