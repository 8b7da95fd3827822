"""The preview of an import. It shows each row's source beside its result, and lets the GM mend either."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.long_work import Cancelled, free_gradually
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.profile import Side
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.importer.commit import DuplicatePolicy, ImportCommit
from gritkeeper.exchange.importer.source_text import MAX_EDITABLE, text_to_edit
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.values import CampaignEdit
from gritkeeper.ui.exchange import joining
from gritkeeper.ui.exchange.held_click import HeldClick
from gritkeeper.ui.exchange.import_footer import ImportFooter
from gritkeeper.ui.exchange.import_options import ImportOptions, ImportTask
from gritkeeper.ui.exchange.import_saving import ImportSaver
from gritkeeper.ui.exchange.preview_reader import PreviewReader
from gritkeeper.ui.exchange.preview_rows import ListedRow, PreviewRows, RowGroup
from gritkeeper.ui.exchange.result_pane import ResultPane
from gritkeeper.ui.exchange.row_form import edit_row
from gritkeeper.ui.exchange.row_list import RowList
from gritkeeper.ui.exchange.source_pane import HEADER_HEIGHT, SourcePane
from gritkeeper.ui.recovery.backup_scheduler import BackupScheduler
from gritkeeper.ui.tasks.progress import let_window_paint
from gritkeeper.ui.widgets.dialogs import Dialog, show_message_box
from gritkeeper.ui.widgets.labels import caption
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox

_DISCARD_QUESTION = "Discard the changes that you have made in this preview? Nothing has been imported."


class ImportDialog(Dialog):
    backup_scheduler: BackupScheduler | None = None  # of the campaign that it imports into
    imported = Signal(object)  # with the CampaignEdit, whose statblocks are freed afterwards
    joining_ready = Signal(object, object)  # with the NewCombatants, and the CampaignEdit

    def __init__(
        self, parent: QWidget, campaign: Campaign, task: ImportTask, destination: joining.Destination | None = None
    ) -> None:
        """Raise Cancelled if the GM will not wait for a large bestiary to be read."""
        rows = PreviewRows(ImportCommit(campaign))
        super().__init__(parent, "Import")
        self.resize(min(1320, parent.window().width() - 40), min(820, parent.window().height() - 30))
        self._campaign, self._pasted, self._destination, self._rows = campaign, task.pasted, destination, rows
        self._is_first_reading = True
        self.options, self.footer = ImportOptions(campaign, task), ImportFooter(destination)
        self.row_list = RowList(rows, self.options.ruleset.read, shows_counts=destination is not None)
        self.source_pane, self.result_pane = SourcePane(), ResultPane(campaign)
        self.confirm, self.reader = self.footer.confirm, PreviewReader(self, rows)
        self._click = HeldClick(self, self.reader, rows)
        self._lay_out()
        self._connect_parts()
        if task.pasted:  # the worker takes a moment to start
            self.source_pane.editor.load(text_to_edit(task.pasted._replace(text=task.pasted.text[:10_000])), False)
        self.footer.show_reading()

    def open(self) -> None:
        """Show the dialog, and start to read."""
        let_window_paint()
        super().open()
        let_window_paint()
        self._read_files()

    def _lay_out(self) -> None:
        heading = caption("Statblocks")
        heading.setFixedHeight(HEADER_HEIGHT)
        self._list_pane = container(vbox(heading, self.row_list, gap=6))
        body = hbox(Stretch(self._list_pane, 5), Stretch(self.source_pane, 7), Stretch(self.result_pane, 7), gap=14)
        self.setLayout(vbox(self.options, Stretch(body), self.footer, gap=8, margins=(18, 14)))
        self._list_pane.setVisible(not self._pasted)
        self.confirm.setDefault(True)
        self.source_pane.editor.setFocus()  # a key that is pressed too soon must not choose another game

    def _connect_parts(self) -> None:
        reader, footer = self.reader, self.footer
        self.options.changed.connect(self._read_files)
        reader.progressed.connect(self._show_progress)
        reader.finished.connect(self._on_files_read)
        reader.rows_replaced.connect(self._on_rows_replaced)
        reader.marks_found.connect(self._on_marks_found)
        self.row_list.selectionModel().selectionChanged.connect(self._show_selected)
        self.row_list.digit_typed.connect(self._type_count)
        for part in (self.row_list, self.result_pane):
            part.left_out_toggled.connect(self._toggle_left_out)
            part.edit_wanted.connect(lambda: self._click.run(self._edit_in_form, imports=False))
        self.source_pane.editor.edited.connect(self._on_source_edited)
        self.source_pane.reverted.connect(self._revert)
        self.source_pane.whole_text_wanted.connect(self._edit_whole_text)
        footer.changed.connect(self._show_summary)
        footer.count_changed.connect(self._set_count)
        footer.confirm.clicked.connect(self.accept)
        footer.import_only.clicked.connect(lambda: self._click.run(self._import_only))
        self._click.refused.connect(footer.show_click_refused)
        footer.cancel.clicked.connect(self.reject)
        for key in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(key), self, self.confirm.click)

    # Reading

    def _read_files(self) -> None:
        self._click.before_reading()
        if listed := self.row_list.current:
            self._rows.focused_key = listed.group.key
        self.row_list.rows.fill([])
        self.source_pane.editor.set_editable(False)
        for pane in (self.source_pane, self.result_pane):
            pane.setEnabled(self._is_first_reading)
        self.footer.show_reading()
        self.reader.read_files(self.options.request())

    def _show_progress(self, fraction: float) -> None:
        self.footer.show_reading(self._rows.count, fraction)
        if fraction < 1 and self._rows.columns and self.options.mapping.isHidden():
            self.options.list_columns(self._rows)  # a long table's columns can be checked while it is read
            self.options.mapping.show()

    def _on_files_read(self, refusal: str) -> None:
        listed = self._rows.listed
        if self._is_paste_editable and len(listed) <= 1 and not any(each.row.source.text for each in listed):
            self._edit_whole_text()
            return
        for pane in (self.source_pane, self.result_pane):
            pane.setEnabled(True)
        self.row_list.rows.fill(listed)
        self.row_list.select([self._rows.focused_row] if listed else [])
        self.row_list.scrollTo(self.row_list.currentIndex())
        self._show_rows()
        if refusal:
            self.footer.set_status(refusal, "harm")
        if self._is_first_reading and self.reader.is_settled:
            self._focus_first_step()

    def _focus_first_step(self) -> None:
        """Put the focus where the arrow keys browse the rows, digits say how many, and Enter confirms."""
        self._is_first_reading = False
        if self._list_pane.isVisible():
            self.row_list.setFocus()
        elif not self._rows.commit.readable.rows:
            self.source_pane.editor.setFocus()
        elif self._destination:
            self.footer.how_many.setFocus()
            self.footer.how_many.selectAll()
        else:
            self.confirm.setFocus()

    def _on_rows_replaced(self) -> None:
        selected = next(iter(self.row_list.selected_items()), None)
        if selected and selected.number >= len(selected.group.rows):
            selected = ListedRow(selected.group, 0)
        self.row_list.refill_selecting(self._rows.listed, [self._rows.listed.index(selected)] if selected else [])
        self._show_rows()
        if self._is_first_reading:
            self._focus_first_step()

    def _on_marks_found(self, group: RowGroup) -> None:
        if group is self.source_pane.group:
            self.source_pane.editor.set_marks(group.marks or ())

    # Showing

    def _show_rows(self) -> None:
        rows = self._rows
        is_simple = len(rows.listed) == 1 and rows.commit.readable.rows == 1 and self._pasted is not None
        self._list_pane.setVisible(len(rows.listed) > 1)
        if rows.columns or self.reader.is_settled:  # the columns of a whole pasted text come with its rows
            self.options.offer_choices_for(rows, folds_columns=is_simple)
        self._offer_whole_text()
        self._show_selected()
        self._show_summary()

    def _show_selected(self) -> None:
        if self.reader.is_reading_files:
            return
        listed = self.row_list.current
        self.source_pane.show_group(listed.group if listed else None)
        self.result_pane.show_row(listed, self._rows.commit.rulesets, is_alone=len(self._rows.listed) == 1)
        self.footer.show_count(listed, self._rows)
        self.reader.select(listed.group if listed else None)

    def _show_summary(self) -> None:
        if not self.reader.is_reading_files:
            self.footer.show_summary(self._rows, self.reader.is_settled)
            self.row_list.viewport().update()

    # Mending

    def _read_again(self, group: RowGroup, is_typing: bool = False, reloads: bool = False) -> None:
        self._click.before_reading()
        self.reader.read_again(group, is_typing)
        self.source_pane.show_group(group, reloads)
        self._offer_whole_text()
        self.footer.wait_for_rows()

    def _on_source_edited(self) -> None:
        if group := self.source_pane.group:
            self._rows.mend_of(group).text = self.source_pane.editor.text()
            self._read_again(group, is_typing=True)

    def _edit_in_form(self) -> None:
        def keep(statblock: JsonObject) -> None:
            assert listed
            self._rows.mend_of(listed.group).edits[listed.number] = statblock
            self._read_again(listed.group)

        if listed := self.row_list.current:
            side = Side.PARTY if self.options.as_party.isChecked() else Side.ENEMY
            edit_row(
                self, self._campaign, listed.row, self._rows.commit.rulesets, (self.options.chosen_ruleset, side), keep
            )

    def _revert(self) -> None:
        """Drop the form's edits if there are any, and otherwise the mended text."""
        if (group := self.source_pane.group) and (mend := group.mend):
            mend.text, mend.edits = mend.text if mend.edits else None, {}
            self._read_again(group, reloads=True)
            self.source_pane.editor.setFocus()

    @property
    def _is_paste_editable(self) -> bool:
        """Return whether the whole pasted text could take the place of its records, with no mend lost."""
        pasted = self._pasted
        return bool(pasted and self.options.sources and len(pasted.text) <= MAX_EDITABLE and not self._rows.has_mends)

    def _offer_whole_text(self) -> None:
        self.source_pane.whole_text.setVisible(self._is_paste_editable and not self._rows.commit.readable.rows)

    def _edit_whole_text(self) -> None:
        assert self._pasted
        self._rows.start_from_text(self._pasted)
        self.options.sources = ()
        self._read_files()
        self.source_pane.editor.setFocus()

    def _toggle_left_out(self) -> None:
        if (listed := self.row_list.current) and listed.row.record:
            self._rows.toggle_left_out(listed)
            self._show_selected()
            self._show_summary()

    def _set_count(self, count: int) -> None:
        if listed := self.row_list.current:
            self._rows.mend_of(listed.group).counts[listed.number] = count
            self._show_summary()

    def _type_count(self, digit: str) -> None:
        if self.footer.how_many.isEnabled():
            self.footer.how_many.setValue(int(digit))

    # Closing

    def accept(self) -> None:
        self._click.run(self._confirm)

    def _confirm(self) -> None:
        if self.confirm.isEnabled():
            self._save(self.footer.joiners(self._rows))

    def _import_only(self) -> None:
        if self.footer.import_only.isEnabled():
            self._save(())

    def _save(self, joiners: Sequence[joining.Joiner]) -> None:
        commit, policy = self._rows.commit, self.footer.policy(is_joining=bool(joiners))
        commit.unsaved_rows = [each.row for each in joiners]
        try:
            if joiners and self._destination:
                joining.check_has_room(self._destination, joiners)
            saver = ImportSaver(self, self._campaign, self.backup_scheduler)
            saver.save(commit, policy, bool(joiners), partial(self._finish, policy, joiners))
        except Cancelled as cancelled:
            self.footer.set_status(str(cancelled))
        except (Refusal, StorageError) as error:
            self.footer.set_status(f"{error} Nothing was changed.", "harm")

    def _finish(self, policy: DuplicatePolicy, joiners: Sequence[joining.Joiner], edit: CampaignEdit) -> None:
        commit = self._rows.commit
        if joiners and self._destination:
            keys = commit.saved_keys(policy, edit, [each.row for each in joiners])
            newcomers = joining.newcomers_for(joiners, keys, commit, self._destination.encounter)
            super().accept()
            self.joining_ready.emit(newcomers, edit)
        else:
            self.imported.emit(edit)
            super().accept()
        if isinstance(edit.put, list):
            free_gradually(edit.put)

    def reject(self) -> None:
        self._click.drop()
        if self._rows.has_mends:
            show_message_box(self, _DISCARD_QUESTION, {"Discard them": super().reject})
        else:
            super().reject()

    def done(self, result: int) -> None:
        self._click.drop()
        self.reader.close()
        self.row_list.rows.fill([])
        self._rows.close()
        super().done(result)
