"""The dialog that lists a campaign's backups, with their dates and contents, for the GM to restore one."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QDateTime, QLocale
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.files.backups import Backup, Backups
from gritkeeper.campaign.files.restore import BackupContents, read_contents
from gritkeeper.ui.widgets.controls import ComboBox, button
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, hbox, vbox
from gritkeeper.ui.widgets.text_table import ItemTableModel, TextTable
from gritkeeper.ui.widgets.theme import BOLD, font
from gritkeeper.ui.widgets.timers import Timer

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
_RESTORE_NOTE = "A backup is restored as a new campaign. Your present file stays as it is."


def format_backup_time(backup: Backup) -> str:
    taken, locale = QDateTime.fromSecsSinceEpoch(int(backup.taken_at.timestamp())), QLocale()
    time_of_day = locale.toString(taken.time(), QLocale.FormatType.ShortFormat)
    return f"{locale.toString(taken, 'ddd d MMM yyyy')}, {time_of_day}"


class RestoreDialog(Dialog):
    def __init__(
        self, parent: QWidget, data_folder: Path, first: Backups | None, restore: Callable[[Backup], object]
    ) -> None:
        super().__init__(parent, "Restore a backup")
        self.resize(min(1200, parent.width() - 60), 500)
        self._restore = restore
        self._backup_sets = Backups.all_in(data_folder)  # one for each campaign file
        if first:
            its_folders = first.folders
            self._backup_sets = [first, *(other for other in self._backup_sets if other.folder not in its_folders)]
        self._contents: dict[Backup, BackupContents] = {}
        self.campaigns = ComboBox("Campaign file", map(self._title, self._backup_sets))
        self.campaigns.setMinimumWidth(260)
        headings = ("When", "Made", "Contents", "Open encounter")
        rows = ItemTableModel(headings, self._cells, lambda backup, column: "muted" if column else "text")
        self.list = TextTable(rows, "Backups", {0: 205, 1: 150, 2: 225}, 36)
        self.note = shrinkable(label("", "muted", font(13)))
        self.confirm = button("Restore as a new campaign", self._restore_selected, "primary")
        title = label("Restore a backup", face=font(18, BOLD))
        heading = hbox(title, None, label("Backups of", "muted"), self.campaigns)
        footer = hbox(Stretch(self.note), button("Close", self.reject), self.confirm)
        self.setLayout(vbox(heading, self.list, footer, gap=10, margins=(20, 16)))
        # Each backup has to be opened to see its contents, so only one is read on each pass of the event loop.
        self.read_timer = Timer(self, interval=0)
        self.read_timer.timeout.connect(self._read_next)
        self.campaigns.currentIndexChanged.connect(self._list_backups)
        self.list.selectionModel().selectionChanged.connect(self._on_selection_changed)
        self.list.activated.connect(self._restore_selected)
        self._list_backups()
        self.list.setFocus()

    def _title(self, backups: Backups) -> str:
        """Return the campaign's name, with the time of its latest backup if another campaign has the same name."""
        is_ambiguous = sum(other.name == backups.name for other in self._backup_sets) > 1
        if is_ambiguous and (listed := backups.latest_first()):
            return f"{backups.name} ({format_backup_time(listed[0])})"
        return backups.name

    def _cells(self, backup: Backup) -> list[str]:
        contents = self._contents.get(backup, BackupContents("…", ""))
        occasion = _OCCASIONS.get(backup.occasion, backup.occasion)
        return [format_backup_time(backup), occasion, contents.counts, contents.open_fight]

    def _list_backups(self) -> None:
        listed = self._backup_sets[self.campaigns.currentIndex()].latest_first() if self._backup_sets else []
        self.list.refill(listed, lambda backup: backup == listed[0])
        self._on_selection_changed()
        self.read_timer.start()

    def _read_next(self) -> None:
        if unread := next((backup for backup in self.list.rows.items if backup not in self._contents), None):
            self._contents[unread] = read_contents(unread)
            self.list.viewport().update()
            self._on_selection_changed()
        else:
            self.read_timer.stop()

    def _on_selection_changed(self) -> None:
        selected = self.list.selected_items()
        error = next((self._contents[backup].error for backup in selected if backup in self._contents), "")
        self.note.setText(error or (_RESTORE_NOTE if selected else "There is no backup of this campaign yet."))
        self.confirm.setEnabled(bool(selected) and not error)

    def _restore_selected(self) -> None:
        if self.confirm.isEnabled():
            backup = self.list.selected_items()[0]
            self.accept()
            self._restore(backup)
