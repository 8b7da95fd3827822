"""The list of campaigns."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

from PySide6.QtCore import QDate, QLocale, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QCheckBox, QDialog

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.files.catalog import CampaignSummary, duplicate
from gritkeeper.storage.paths import resolved
from gritkeeper.ui.campaigns.files import CampaignFiles
from gritkeeper.ui.forms.dialog import ask_name
from gritkeeper.ui.widgets.basic import button, hbox, label, shrinkable, vbox
from gritkeeper.ui.widgets.text_table import Items, TextTable
from gritkeeper.ui.widgets.theme import BOLD, font


def _day(seconds: int) -> str:
    day = date.fromtimestamp(seconds)
    ago = (date.today() - day).days
    return {0: "Today", 1: "Yesterday"}.get(ago) or QLocale().toString(
        QDate(day.year, day.month, day.day), "d MMM yyyy"
    )


class CampaignsDialog(QDialog):
    def __init__(self, files: CampaignFiles, selected: Path | None = None) -> None:
        super().__init__(files.window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Campaigns")
        self.resize(820, 500)
        self._files, self._user_dirs = files, files.use_user_dirs()
        self._archived = self._user_dirs.archived()
        rows = Items(
            ("Campaign", "Game", "Last played", ""), self._cells, lambda summary, column: "muted" if column else "text"
        )
        self.list = TextTable(rows, "Campaigns", {1: 170, 2: 130, 3: 110}, 38)
        self.where = shrinkable(label("", "muted", font(12)))
        self.with_archived = QCheckBox("Show archived")
        self.archive = button("Archive", self._archive, tip="Takes it off this list. Its file stays where it is.")
        self._of_one = [
            button("Rename…", self._rename),
            button("Duplicate…", self._duplicate),
            button("Open", self._open, "primary"),
        ]
        rename, copy, open_ = self._of_one
        self._reveal = button("Show in folder", self._show_in_folder)
        elsewhere = button("Open a file…", lambda: self._leave_for(files.ask_open))
        new = button("New campaign…", lambda: self._leave_for(files.ask_new))
        heading = hbox(label("Campaigns", face=font(18, BOLD)), None, self.with_archived, elsewhere, new, gap=10)
        foot = hbox(rename, copy, self.archive, self._reveal, None, button("Close", self.reject), open_)
        self.setLayout(vbox(heading, self.list, self.where, foot, gap=10, margins=(20, 16)))
        self.list.selectionModel().selectionChanged.connect(self._reselected)
        self.list.activated.connect(self._open)
        self.with_archived.toggled.connect(lambda: self._refresh(None))
        self._refresh(selected or files.campaign.path)
        self.list.setFocus()

    @property
    def _chosen(self) -> CampaignSummary:
        return self.list.chosen()[0]

    def _is_open(self, summary: CampaignSummary) -> bool:
        return self._files.campaign.path is not None and summary.path == resolved(self._files.campaign.path)

    def _cells(self, summary: CampaignSummary) -> list[str]:
        state = "Open now" if self._is_open(summary) else "Archived" * (summary.path in self._archived)
        return [
            summary.name,
            summary.ruleset_name,
            "Cannot be read" if summary.error else _day(summary.last_played),
            state,
        ]

    def _refresh(self, select: Path | None) -> None:
        self._archived = self._user_dirs.archived()
        summaries = self._files.summaries(self.with_archived.isChecked())
        self.list.refill(summaries, lambda summary: select is not None and summary.path == resolved(select))
        self._reselected()

    def _reselected(self) -> None:
        summary = next(iter(self.list.chosen()), None)
        self.where.setText(summary.error or str(summary.path) if summary else "No campaign yet.")
        self.archive.setText("Unarchive" if summary and summary.path in self._archived else "Archive")
        for each in (self.archive, self._reveal, *self._of_one):
            each.setEnabled(summary is not None and not (summary.error and each in self._of_one[:2]))

    def _leave_for(self, errand: Callable[[], object]) -> None:
        self.accept()
        errand()

    def _open(self) -> None:
        summary = self._chosen
        self._leave_for(lambda: self._is_open(summary) or self._files.open(summary.path))

    @contextmanager
    def _opened(self, summary: CampaignSummary) -> Iterator[Campaign]:
        if self._is_open(summary):
            yield self._files.campaign
        else:
            with closing(self._files.load(summary.path, QApplication.activeModalWidget())) as campaign:
                yield campaign

    def _rename(self) -> None:
        def then(name: str) -> None:
            with self._opened(summary) as campaign:
                campaign.rename(name)
            self._files.host.update_title()
            self._refresh(summary.path)

        ask_name(self, "Rename campaign", (summary := self._chosen).name, then, "Rename")

    def _duplicate(self) -> None:
        def then(name: str) -> None:
            with self._opened(summary) as campaign:
                copy = duplicate(campaign, summary.path.parent, name)
            self._user_dirs.add_known(copy)
            self._refresh(copy)

        ask_name(self, "Duplicate campaign", f"{(summary := self._chosen).name} (copy)", then, "Duplicate")

    def _archive(self) -> None:
        self._user_dirs.set_archived(path := self._chosen.path, path not in self._archived)
        self._refresh(path)

    def _show_in_folder(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(folder := self._chosen.path.parent)):
            self.where.setText(f"The folder could not be opened. The campaign is in {folder}")
