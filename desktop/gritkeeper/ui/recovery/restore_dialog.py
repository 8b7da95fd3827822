"""The backups, by date and content."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QDateTime, QLocale, Qt, QTimer
from PySide6.QtWidgets import QDialog, QWidget

from gritkeeper.campaign.files.backups import Backup, Backups
from gritkeeper.campaign.files.restore import BackupContents, read_contents
from gritkeeper.ui.widgets.basic import Choice, button, hbox, label, shrinkable, vbox
from gritkeeper.ui.widgets.text_table import Items, TextTable
from gritkeeper.ui.widgets.theme import BOLD, font

_OCCASIONS = {
    "opening": "On opening",
    "play": "During play",
    "closing": "On closing",
    "import": "Before an import",
    "upgrade": "Before an upgrade",
    "rescue": "Your version, kept",
    "crash": "At a crash",
    "redo": "With undone steps",
}
_PROMISE = "A backup is restored as a new campaign. Your present file stays as it is."


def when(backup: Backup) -> str:
    taken, locale = QDateTime.fromSecsSinceEpoch(int(backup.taken_at.timestamp())), QLocale()
    return (
        f"{locale.toString(taken, 'ddd d MMM yyyy')}, {locale.toString(taken.time(), QLocale.FormatType.ShortFormat)}"
    )


class RestoreDialog(QDialog):
    def __init__(self, parent: QWidget, folder: Path, own: Backups | None, restore: Callable[[Backup], object]) -> None:
        """It opens on the backups in `own`."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Restore a backup")
        self.resize(min(1200, parent.width() - 60), 500)
        self._restore = restore
        self._shelves = Backups.all_in(folder)
        if own:
            its_folders = own.folders
            self._shelves = [own, *(each for each in self._shelves if each.folder not in its_folders)]
        self._contents: dict[Backup, BackupContents] = {}
        self.campaigns = Choice()
        self.campaigns.setAccessibleName("Campaign file")
        self.campaigns.setMinimumWidth(260)
        self.campaigns.addItems([self._title(each) for each in self._shelves])
        rows = Items(
            ("When", "Made", "Contents", "Open encounter"), self._cells, lambda _, at: "muted" if at else "text"
        )
        self.list = TextTable(rows, "Backups", {0: 205, 1: 150, 2: 225}, 36)
        self.note = shrinkable(label("", "muted", font(13)))
        self.confirm = button("Restore as a new campaign", self._choose, "primary")
        heading = hbox(
            label("Restore a backup", face=font(18, BOLD)), None, label("Backups of", "muted"), self.campaigns
        )
        foot = hbox(self.note, button("Close", self.reject), self.confirm)
        foot.setStretchFactor(self.note, 1)
        self.setLayout(vbox(heading, self.list, foot, gap=10, margins=(20, 16)))
        # One at a time, since each is opened to see what it holds.
        self.reader = QTimer(self, interval=0)
        self.reader.timeout.connect(self._read_one)
        self.campaigns.currentIndexChanged.connect(self._refill)
        self.list.selectionModel().selectionChanged.connect(self._reselected)
        self.list.activated.connect(self._choose)
        self._refill()
        self.list.setFocus()

    def _title(self, backups: Backups) -> str:
        """Tell namesakes apart by their latest backup."""
        if sum(each.name == backups.name for each in self._shelves) > 1 and (listed := backups.latest_first()):
            return f"{backups.name} ({when(listed[0])})"
        return backups.name

    def _cells(self, backup: Backup) -> list[str]:
        held = self._contents.get(backup, BackupContents("…", ""))
        return [when(backup), _OCCASIONS.get(backup.occasion, backup.occasion), held.counts, held.open_fight]

    def _refill(self) -> None:
        listed = self._shelves[self.campaigns.currentIndex()].latest_first() if self._shelves else []
        self.list.refill(listed, lambda backup: backup == listed[0])
        self._reselected()
        self.reader.start()

    def _read_one(self) -> None:
        if backup := next((each for each in self.list.rows.items if each not in self._contents), None):
            self._contents[backup] = read_contents(backup)
            self.list.viewport().update()
            self._reselected()
        else:
            self.reader.stop()

    def _reselected(self) -> None:
        chosen = self.list.chosen()
        fault = next((self._contents[each].error for each in chosen if each in self._contents), "")
        self.note.setText(fault or (_PROMISE if chosen else "There is no backup of this campaign yet."))
        self.confirm.setEnabled(bool(chosen) and not fault)

    def _choose(self) -> None:
        if self.confirm.isEnabled():
            backup = self.list.chosen()[0]
            self.accept()
            self._restore(backup)
