"""The dialog that lists the GM's campaigns, to open, rename, duplicate or archive one."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext
from datetime import date
from pathlib import Path

from PySide6.QtCore import QDate, QLocale, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QCheckBox

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.files.catalog import CampaignSummary, duplicate
from gritkeeper.storage.paths import resolved
from gritkeeper.ui.campaigns.files import CampaignFiles
from gritkeeper.ui.forms.dialog import ask_name
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import hbox, vbox
from gritkeeper.ui.widgets.text_table import ItemTableModel, TextTable
from gritkeeper.ui.widgets.theme import BOLD, font


def _format_day(timestamp: int) -> str:
    day = date.fromtimestamp(timestamp)
    full_date = QLocale().toString(QDate(day.year, day.month, day.day), "d MMM yyyy")
    return {0: "Today", 1: "Yesterday"}.get((date.today() - day).days, full_date)


class CampaignsDialog(Dialog):
    def __init__(self, files: CampaignFiles, selected: Path | None = None) -> None:
        super().__init__(files.window, "Campaigns")
        self.resize(820, 500)
        self._files, self._user_dirs = files, files.use_user_dirs()
        headings = ("Campaign", "Game", "Last played", "")
        rows = ItemTableModel(headings, self._cells, lambda summary, column: "muted" if column else "text")
        self.list = TextTable(rows, "Campaigns", {1: 170, 2: 130, 3: 110}, 38)
        self._details = shrinkable(label("", "muted", font(12)))
        self.with_archived = QCheckBox("Show archived")
        rename, copy = button("Rename…", self._ask_rename), button("Duplicate…", self._ask_duplicate)
        open_, reveal = button("Open", self._open, "primary"), button("Show in folder", self._show_in_folder)
        tip = "Takes it off this list. Its file stays where it is."
        self._archive = button("Archive", self._toggle_archived, tip=tip)
        self._need_selection, self._need_readable_file = (self._archive, reveal, open_), (rename, copy)
        browse = button("Open a file…", lambda: self._close_and_run(files.ask_open))
        new = button("New campaign…", lambda: self._close_and_run(files.ask_new))
        heading = hbox(label("Campaigns", face=font(18, BOLD)), None, self.with_archived, browse, new, gap=10)
        footer = hbox(rename, copy, self._archive, reveal, None, button("Close", self.reject), open_)
        self.setLayout(vbox(heading, self.list, self._details, footer, gap=10, margins=(20, 16)))
        self.list.selectionModel().selectionChanged.connect(self._on_selection_changed)
        self.list.activated.connect(self._open)
        self.with_archived.toggled.connect(lambda: self._refresh(None))
        self._refresh(selected or files.campaign.path)
        self.list.setFocus()

    @property
    def _selected(self) -> CampaignSummary:
        return self.list.selected_items()[0]

    def _is_open(self, summary: CampaignSummary) -> bool:
        return self._files.campaign.path is not None and summary.path == resolved(self._files.campaign.path)

    def _cells(self, summary: CampaignSummary) -> list[str]:
        last_played = "Cannot be read" if summary.error else _format_day(summary.last_played)
        archived = "Archived" if summary.path in self._archived_paths else ""
        return [summary.name, summary.ruleset_name, last_played, "Open now" if self._is_open(summary) else archived]

    def _refresh(self, select: Path | None) -> None:
        self._archived_paths = self._user_dirs.archived()
        summaries = self._files.summaries(self.with_archived.isChecked())
        self.list.refill(summaries, lambda summary: select is not None and summary.path == resolved(select))
        self._on_selection_changed()

    def _on_selection_changed(self) -> None:
        summary = next(iter(self.list.selected_items()), None)
        self._details.setText((summary.error or str(summary.path)) if summary else "No campaign yet.")
        self._archive.setText("Unarchive" if summary and summary.path in self._archived_paths else "Archive")
        for control in self._need_selection:
            control.setEnabled(summary is not None)
        for control in self._need_readable_file:
            control.setEnabled(summary is not None and not summary.error)

    def _close_and_run(self, action: Callable[[], object]) -> None:
        self.accept()
        action()

    def _open(self) -> None:
        summary = self._selected
        self.accept()
        if not self._is_open(summary):
            self._files.open(summary.path)

    def _campaign_of(self, summary: CampaignSummary) -> AbstractContextManager[Campaign]:
        """Return the campaign, for a `with` block. Unless it is the window's own, the block closes it."""
        if self._is_open(summary):
            return nullcontext(self._files.campaign)
        return closing(self._files.load(summary.path, QApplication.activeModalWidget()))

    def _ask_rename(self) -> None:
        def rename(name: str) -> None:
            with self._campaign_of(summary) as campaign:
                campaign.rename(name)
            self._files.host.update_title()
            self._refresh(summary.path)

        summary = self._selected
        ask_name(self, "Rename campaign", summary.name, rename, "Rename")

    def _ask_duplicate(self) -> None:
        def make_copy(name: str) -> None:
            with self._campaign_of(summary) as campaign:
                copy = duplicate(campaign, summary.path.parent, name)
            self._user_dirs.add_known(copy)
            self._refresh(copy)

        summary = self._selected
        ask_name(self, "Duplicate campaign", f"{summary.name} (copy)", make_copy, "Duplicate")

    def _toggle_archived(self) -> None:
        path = self._selected.path
        self._user_dirs.set_archived(path, path not in self._archived_paths)
        self._refresh(path)

    def _show_in_folder(self) -> None:
        folder = self._selected.path.parent
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(folder)):
            self._details.setText(f"The folder could not be opened. The campaign is in {folder}")
