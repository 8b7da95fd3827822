"""The base class of the dialogs, and the message box."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

from gritkeeper.ui.widgets.controls import button_text
from gritkeeper.ui.widgets.timers import call_soon


class Dialog(QDialog):
    """A dialog that is deleted when it closes."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)


def show_message_box(
    parent: QWidget, text: str, fixes: Mapping[str, Callable[[], object]] = {}, is_good_news: bool = False
) -> None:
    """Open a message box, unless the same one is open. `fixes` maps the text of each extra button to what it does."""
    if any(box.isVisible() and box.text() == text for box in parent.window().findChildren(QMessageBox)):
        return
    icon = QMessageBox.Icon.Information if is_good_news else QMessageBox.Icon.Warning
    box = QMessageBox(icon, "Gritkeeper", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for name, fix in fixes.items():
        # The fix runs after the box has closed, because it may delete the box's parent.
        fix_button = box.addButton(button_text(name), QMessageBox.ButtonRole.AcceptRole)
        fix_button.clicked.connect(lambda _checked=False, fix=fix: call_soon(parent.window(), fix))
    # The default is never a fix: the box may open while the GM is typing a hit, and receive the Enter.
    box.setDefaultButton(box.addButton("Not now" if fixes else "OK", QMessageBox.ButtonRole.RejectRole))
    box.open()
