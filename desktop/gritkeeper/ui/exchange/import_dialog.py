"""The preview of an import: what was read, what was guessed, and what is left out."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QProgressBar, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import join_names, pluralize
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.importer.commit import ImportCommit
from gritkeeper.exchange.importer.games import rules_on_offer, ruleset_choices
from gritkeeper.exchange.importer.messages import ColumnPreview, ImportBatch, ImportedRow, ImportRequest
from gritkeeper.exchange.importer.read_files import read_sources
from gritkeeper.printing.portraits import scaled_portrait
from gritkeeper.rulesets import rulesets_under
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.values import CampaignEdit
from gritkeeper.ui.exchange.column_mapping import ColumnMapping
from gritkeeper.ui.forms.editors import choice_editor
from gritkeeper.ui.recovery.backup_scheduler import BackupScheduler
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.tasks.progress import run_with_progress
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.labels import label, set_style_property, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, scroll_area, vbox
from gritkeeper.ui.widgets.statblock_preview import StatblockPreview
from gritkeeper.ui.widgets.theme import BOLD, font
from gritkeeper.ui.widgets.two_line_list import TwoLineList, TwoLineText

_DUPLICATE_POLICIES = {"Skip them": "skip", "Replace them": "replace", "Keep both": "both"}
_GAME_POLICIES = {
    "Keep the campaign's version": "keep",
    "Replace it with the file's": "replace",
    "Keep both, as two games": "both",
}


def _join_parts(*parts: str) -> str:
    return " · ".join(filter(None, parts))


class ImportDialog(Dialog):
    backup_scheduler: BackupScheduler | None = None  # of the campaign that it imports into
    imported = Signal(object)  # with the CampaignEdit

    def __init__(
        self,
        parent: QWidget,
        campaign: Campaign,
        sources: Sequence[Path | str],
        title: str,
        convert_to: str | None = None,
        as_party: bool = False,
        games: Sequence[JsonObject] = (),
    ) -> None:
        """`games` are definitions that count as carried by the sources."""
        super().__init__(parent, "Import")
        self.resize(min(1120, parent.window().width() - 40), min(760, parent.window().height() - 30))
        self._campaign, self._sources, self._as_party = campaign, sources, as_party  # a `str` source is pasted text
        self._commit, self._last_batch, self._games = ImportCommit(campaign, []), ImportBatch(0), games
        self._rules = campaign.games.sound_rules
        self._offered = rulesets_under(rules_on_offer(self._rules, games))
        self._rows: list[ImportedRow] = []
        self._columns: dict[str, ColumnPreview] = {}
        self.ruleset = choice_editor("Game", ruleset_choices(self._rules, games))
        self.game_policy = choice_editor("A game that differs", _GAME_POLICIES)
        self.duplicate_policy = choice_editor("Names already in the campaign", _DUPLICATE_POLICIES)
        self.ruleset.write(convert_to or campaign.rules.ruleset)
        self.convert = QCheckBox("Convert statblocks from other games")
        self.convert.setChecked(convert_to is not None)
        self._lay_out(title)
        self.read_task = ProcessTask(self)
        self.finished.connect(self.read_task.close)
        self.ruleset.changed.connect(self._on_ruleset_changed)
        self.convert.toggled.connect(self._read)
        self.game_policy.changed.connect(self._read)
        self.mapping.changed.connect(self._read)
        self.duplicate_policy.changed.connect(self._show_summary)
        self.row_list.selectionModel().selectionChanged.connect(self._show_selected_row)
        self._read()

    def _lay_out(self, title: str) -> None:
        self.mapping, self.progress = ColumnMapping(), QProgressBar(maximum=1000)
        self.row_list = TwoLineList[ImportedRow]("What was read", self._list_lines)
        self.row_note, self.preview = shrinkable(label("", "guard", font(13))), StatblockPreview(self._campaign)
        self.row_note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.status, self.remarks = shrinkable(label()), shrinkable(label("", "muted", font(12)))
        self.confirm = button("Import", self.accept, "primary")
        self._duplicate_count = label("", "muted")
        self._duplicates_box = container(hbox(self._duplicate_count, self.duplicate_policy.widget))
        self._differing = shrinkable(label("", "guard"))
        self._games_box = container(hbox(Stretch(self._differing), self.game_policy.widget))
        self.game_policy.widget.setMinimumWidth(280)
        title_label = shrinkable(label(title, face=font(18, BOLD)))
        heading = hbox(Stretch(title_label), self.convert, label("Game", "muted"), self.ruleset.widget)
        details = container(vbox(self.row_note, self.preview))
        details.setFixedWidth(380)
        remarks = scroll_area(vbox(self.remarks, None))
        remarks.setFixedHeight(50)
        buttons = QDialogButtonBox()
        buttons.addButton(self.confirm, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(button("Cancel", self.reject), QDialogButtonBox.ButtonRole.RejectRole)
        footer = hbox(Stretch(self.status), self._duplicates_box, buttons, gap=10)
        body = hbox(self.mapping, self.row_list, details, gap=14)
        self.setLayout(vbox(heading, self._games_box, body, remarks, self.progress, footer, gap=10, margins=(18, 14)))
        self.confirm.setDefault(True)
        for widget in (self.mapping, self._duplicates_box, self._games_box, self.convert):
            widget.hide()

    def _list_lines(self, row: ImportedRow) -> TwoLineText:
        if row.record is None:
            return TwoLineText(_join_parts(row.name, row.location), row.error, "left out", "harm")
        summary, guess_count = row.record.summary, len(row.guesses)
        other_game = "" if summary.ruleset == self.ruleset.read() else self._commit.rulesets[summary.ruleset].name
        details = _join_parts("Party" if row.record.in_party else "", other_game, summary.summary)
        if self._commit.is_duplicate(row.record):
            return TwoLineText(summary.name, details, "already here", "armor")
        guesses = {0: "", 1: "1 guess"}.get(guess_count, f"{guess_count} guesses")
        return TwoLineText(summary.name, details, guesses, "guard")

    def _on_ruleset_changed(self) -> None:
        # A meaning with a dot in it names a field of the previous ruleset.
        chosen = self.mapping.meanings
        self.mapping.meanings = {heading: meaning for heading, meaning in chosen.items() if "." not in meaning}
        self._read()

    def _read(self) -> None:
        self._rows, self._columns, self._last_batch = [], {}, ImportBatch(0)
        self.confirm.setEnabled(False)
        self.progress.setValue(0)
        self.progress.show()
        self._set_status("Reading…")
        options = self.convert.isChecked(), dict(self.mapping.meanings), self._as_party, scaled_portrait
        request = ImportRequest(
            self._sources, self.ruleset.read(), self._rules, *options, self._games, self.game_policy.read()
        )
        self.read_task.close()  # an earlier read may be in the middle of a large file, and slow to cancel
        self.read_task.start(partial(read_sources, request), self._on_batch, self._on_read_finished)

    def _on_batch(self, batch: ImportBatch) -> None:
        if batch.refusal:
            self._fail(batch.refusal)
            return
        self._rows += batch.rows
        self._columns |= batch.headings
        self._last_batch = batch
        self.progress.setValue(round(1000 * batch.progress))
        self._set_status(f"Reading… {len(self._rows):,}")

    def _on_read_finished(self, completed: bool) -> None:
        if completed:
            self._show_results()
        else:
            self._fail("Reading stopped early: the file is damaged, or too large for this computer's memory.")

    def _fail(self, reason: str) -> None:
        self._rows = []
        self._show_results()
        self._set_status(reason, "harm")

    def _show_results(self) -> None:
        self.read_task.close()
        self.progress.hide()
        self._commit, ruleset_id = ImportCommit(self._campaign, self._rows, self._last_batch), self.ruleset.read()
        self.mapping.fill(self._columns, self._offered[ruleset_id])
        self._differing.setText(f"The campaign has another version of {join_names(self._commit.differing_games)}.")
        self._games_box.setVisible(bool(self._commit.differing_games))
        has_other_rulesets = any(record.summary.ruleset != ruleset_id for _, record in self._commit.readable_rows)
        self.convert.setVisible(has_other_rulesets or self.convert.isChecked())
        self._duplicate_count.setText(f"{self._commit.duplicate_count:,} already here")
        self._duplicates_box.setVisible(self._commit.duplicate_count > 0)
        self.row_list.refill(sorted(self._rows, key=lambda row: not row.error), lambda row: False)  # errors first
        self._show_selected_row()
        self._show_summary()
        if self.confirm.isEnabled() and not self.mapping.isAncestorOf(self.focusWidget() or self):
            self.row_list.setFocus()  # so that the arrow keys browse the rows, and Enter imports

    def _show_summary(self) -> None:
        to_import = [row for row, _ in self._commit.rows_to_import(self.duplicate_policy.read())]
        readable = len(self._commit.readable_rows)
        guessed, left_out = sum(bool(row.guesses) for row in to_import), len(self._rows) - readable
        text = _join_parts(
            f"{readable:,} read" if readable else "Nothing can be imported",
            f"{guessed:,} with guesses" if guessed else "",
            f"{left_out:,} left out" if left_out else "",
        )
        self._set_status(text, "text" if readable else "harm")
        self.remarks.setText("\n".join(self._commit.remarks(self.duplicate_policy.read())))
        self.confirm.setText(f"Import {pluralize(len(to_import), 'statblock')}" if to_import else "Import")
        self.confirm.setEnabled(bool(to_import) and not self.read_task.is_busy)

    def _set_status(self, text: str, colour: str = "text") -> None:
        self.status.setText(text)
        set_style_property(self.status, "tint", colour)

    def _show_selected_row(self) -> None:
        row = next(iter(self.row_list.selected_items()), ImportedRow("", ""))
        guesses = "\n• ".join(("Guessed:", *row.guesses)) if row.guesses else ""
        set_text_or_hide(self.row_note, f"{row.location}: {row.error}" if row.error else guesses)
        set_style_property(self.row_note, "tint", "harm" if row.error else "guard")
        self.preview.setVisible(row.record is not None)
        if row.record:
            rulesets = self._commit.rulesets
            self.preview.show_statblock(Statblock.from_json(json.loads(row.record.data), rulesets), rulesets)

    def accept(self) -> None:
        try:
            policy = self.duplicate_policy.read()
            edit, change = self._commit.build_edit(policy), self._commit.game_change(policy)
            if change and not run_with_progress(self, "Working out what changes…", change.steps(), change.total):
                return
            whole = change.joined_with(edit) if change else edit
            if change and change.is_in_use:
                from gritkeeper.ui.game_files.change_dialog import GameChangeDialog

                question: GameChangeDialog = GameChangeDialog(
                    self, change, lambda: self._save(question, whole), "Change the game and import"
                )
                question.accepted.connect(lambda: self._finish(edit))
                question.open()
            elif self._save(self, whole):
                self._finish(edit)
        except (Refusal, StorageError) as error:
            self._set_status(f"{error} Nothing was changed.", "harm")

    def _save(self, over: QWidget, edit: CampaignEdit) -> bool:
        """Apply the edit, and return False if the GM cancels."""
        if self.backup_scheduler and not self.backup_scheduler.before_import(over):
            return False
        self._campaign.history.apply_edit(edit, "Importing…")
        return True

    def _finish(self, edit: CampaignEdit) -> None:
        self.imported.emit(edit)
        super().accept()
