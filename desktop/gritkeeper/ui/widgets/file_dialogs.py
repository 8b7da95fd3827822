"""The system's file dialogs, opened without blocking."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from gritkeeper.storage.paths import is_folder

Mode = QFileDialog.FileMode


def _dialog(parent: QWidget, title: str, start: Path, kind: str, then: Callable[[list[Path]], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(start), kind)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.resize(860, 540)  # where the desktop has none of its own, Qt's would cut its columns short
    dialog.accepted.connect(lambda: then([Path(each) for each in dialog.selectedFiles()]))
    return dialog


def choose_file(parent: QWidget, title: str, start: Path, kind: str, then: Callable[[Path], object]) -> None:
    """A start with a suffix is a file to save; any other is a folder to open from."""
    dialog = _dialog(parent, title, start, kind, lambda paths: then(paths[0]))
    if start.suffix and not is_folder(start):
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(start.suffix)
    else:
        dialog.setFileMode(Mode.ExistingFile)
    dialog.open()


def choose_files(parent: QWidget, title: str, kind: str, then: Callable[[list[Path]], object]) -> None:
    dialog = _dialog(parent, title, Path.home(), kind, then)
    dialog.setFileMode(Mode.ExistingFiles)
    dialog.open()


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, title, Path.home(), "", lambda paths: then(paths[0]))
    dialog.setFileMode(Mode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()
