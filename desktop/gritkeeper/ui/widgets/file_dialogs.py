"""Opens the system's file dialogs without blocking. `then` is called with the choice, and not after a cancel."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from gritkeeper.storage.paths import is_folder


def _dialog(
    parent: QWidget, title: str, start: Path, pattern: str, then: Callable[[list[Path]], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(start), pattern)
    dialog.resize(860, 540)  # at its default size, Qt's fallback dialog cuts its columns short

    def on_finished(is_accepted: int) -> None:
        try:
            if is_accepted:
                then([Path(name) for name in dialog.selectedFiles()])
        finally:
            dialog.deleteLater()  # not sooner, since `then` may handle events while the dialog is still on the stack

    dialog.finished.connect(on_finished)
    return dialog


def choose_file(parent: QWidget, title: str, start: Path, pattern: str, then: Callable[[Path], object]) -> None:
    """Ask where to save if `start` is a file name with a suffix. Otherwise ask for a file to open, starting there."""
    dialog = _dialog(parent, title, start, pattern, lambda paths: then(paths[0]))
    if start.suffix and not is_folder(start):
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(start.suffix)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def choose_files(parent: QWidget, title: str, pattern: str, then: Callable[[list[Path]], object]) -> None:
    dialog = _dialog(parent, title, Path.home(), pattern, then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.open()


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, title, Path.home(), "", lambda paths: then(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()
