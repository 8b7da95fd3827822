"""Dialogs that stay open, keeping what was typed, until their change has been made."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Annotated, Generic

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QPlainTextEdit, QWidget

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.values import MAX_NAME_LENGTH, FormField, Name, Refusal, Value
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.forms.form import Form, ModelT, focus_and_select, set_tab_order
from gritkeeper.ui.forms.form_area import form_area
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.labels import label, set_text_or_hide
from gritkeeper.ui.widgets.layouts import LayoutItem, Stretch, clear_layout, hbox, vbox
from gritkeeper.ui.widgets.theme import BOLD, font
from gritkeeper.ui.widgets.timers import call_soon

_BODY_PERCENT = 55  # of the width, if something is beside the body
_FRAME_HEIGHT = 170  # of the title bar, the heading, the buttons and the margins
_STORAGE_ADVICE = "The File menu can continue in a copy, or restore a backup."
_DISCARD_QUESTION = "Discard what you typed? Press Esc again to discard it, or keep typing."


class ChangeDialog(Dialog):
    """A title, a body that scrolls if it must, and two buttons. A subclass calls `lay_out`, and defines `submit`.

    Once something has been typed in it, Esc and the window's close button ask before they discard it.
    """

    def __init__(self, parent: QWidget, title: str, confirm_text: str, width: int) -> None:
        super().__init__(parent, title)
        self._width = width
        self._title = label(title, face=font(18, BOLD), wrap=True)
        self.heading = hbox(Stretch(self._title))
        self.refusal = label("", "harm", font(13), wrap=True)
        self.confirm = button(confirm_text, look="primary")
        self.buttons = QDialogButtonBox()
        self.buttons.addButton(self.confirm, QDialogButtonBox.ButtonRole.AcceptRole)
        self.cancel = button("Cancel")
        self.question = label(_DISCARD_QUESTION, "guard", font(13), wrap=True)
        self._texts_at_start = Counter[str]()
        self._texts_asked_about: Counter[str] | None = None
        self.buttons.addButton(self.cancel, QDialogButtonBox.ButtonRole.RejectRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def lay_out(self, *body: LayoutItem, under: Sequence[LayoutItem] = (), beside: QWidget | None = None) -> None:
        """Only the body scrolls. What is `under` it or `beside` it stays in view."""
        self._page = vbox(*body, None, gap=0)
        self.body = form_area(self._page)
        self._body_percent = _BODY_PERCENT if beside else 100
        self._under = vbox(*under, gap=10)
        middle: LayoutItem = self.body
        if beside:
            middle = Stretch(hbox(Stretch(self.body, _BODY_PERCENT), Stretch(beside, 100 - _BODY_PERCENT), gap=18))
        parts = (self.heading, middle, self._under, self.refusal, self.question, self.buttons)
        self._frame = vbox(*parts, gap=10, margins=(20, 16))
        self.setLayout(self._frame)
        self.refusal.hide()
        self.question.hide()
        self.confirm.setDefault(True)
        self.resize(self._width, 100)

    def add_second_confirm(self, text: str, confirm: Callable[[], object], modifier: str, tip: str = "") -> None:
        """Add another button that confirms the dialog. Its shortcut is Enter with the modifier, such as "Ctrl"."""
        self.buttons.addButton(button(text, confirm, tip=tip), QDialogButtonBox.ButtonRole.ActionRole)
        for key in ("Return", "Enter"):
            QShortcut(QKeySequence(f"{modifier}+{key}"), self, confirm)

    def fit(self) -> None:
        """Grow to show the whole body, as far as the screen allows."""
        self._page.activate()
        self._title.setMinimumHeight(self._title.heightForWidth(self.width() - 40))  # or a second line gets no room
        body_width = (self.width() - 40) * self._body_percent // 100
        full_height = max(self._page.heightForWidth(body_width), self._page.minimumSize().height())
        room = self.screen().availableSize().height() - _FRAME_HEIGHT - max(60, self._under.sizeHint().height())
        self.body.setMinimumHeight(min(full_height, room))
        if self._body_percent < 100:  # a wide body takes room from what is beside it, and is not cut off
            bar_width = self.body.verticalScrollBar().sizeHint().width()
            self.body.setMinimumWidth(self._page.minimumSize().width() + bar_width)
        self._frame.activate()

    def open(self) -> None:
        self.ensurePolished()
        self.fit()
        super().open()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self.mark_as_untouched()

    def mark_as_untouched(self) -> None:
        """Treat the text now in the fields as not typed by the GM, so that it is discarded without a question."""
        self._texts_at_start = self._texts()

    def _text_fields(self) -> list[QLineEdit | QPlainTextEdit]:
        fields: list[QLineEdit | QPlainTextEdit] = [*self.findChildren(QLineEdit), *self.findChildren(QPlainTextEdit)]
        return [field for field in fields if field.isVisibleTo(self)]

    def _texts(self) -> Counter[str]:
        texts = (box.text() if isinstance(box, QLineEdit) else box.toPlainText() for box in self._text_fields())
        return Counter(text for text in texts if text.strip())

    def _confirm_discard(self) -> bool:
        """Return True if nothing was typed or the GM has already been asked. Otherwise ask, and return False."""
        texts = self._texts()
        if texts <= self._texts_at_start or (self.question.isVisible() and texts == self._texts_asked_about):
            return True
        self._texts_asked_about = texts
        for field in self._text_fields():
            field.textChanged.connect(self._hide_question)
        self.question.show()
        self.cancel.setText("Discard")
        self.fit()
        return False

    def _hide_question(self) -> None:
        self.question.hide()
        self.cancel.setText("Cancel")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Cancel):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat() and self._confirm_discard():
            self.reject()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._confirm_discard():
            super().closeEvent(event)
        else:
            event.ignore()

    def submit(self) -> bool:
        """Make the change, and return whether the dialog may close. A Refusal or StorageError is shown to the GM."""
        raise NotImplementedError

    def show_beside_field(self, refusal: Refusal) -> bool:
        """Show a refusal beside the field that it is about. Return False if there is no such field."""
        return False

    def try_submit(self) -> bool:
        """Return whether the change was made. If it was not, show why."""
        set_text_or_hide(self.refusal, "")
        try:
            if self.submit():
                return True
        except StorageError as error:
            set_text_or_hide(self.refusal, f"{error} {_STORAGE_ADVICE}" if error.remedies else str(error))
        except Refusal as refusal:
            if not self.show_beside_field(refusal):
                set_text_or_hide(self.refusal, str(refusal))
        self.fit()
        return False

    def accept(self) -> None:
        if self.try_submit():
            super().accept()


class FormDialog(ChangeDialog, Generic[ModelT]):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        form: Form[ModelT],
        on_submit: Callable[[ModelT], object],
        confirm_text: str,
        width: int = 440,
        under: Sequence[LayoutItem] = (),
    ) -> None:
        super().__init__(parent, title, confirm_text, width)
        self._on_submit, self._form_layout = on_submit, vbox()
        self.lay_out(self._form_layout, under=under)
        self.set_form(form)

    def set_form(self, form: Form[ModelT]) -> None:
        clear_layout(self._form_layout)
        self.form = form
        self._form_layout.addWidget(form)
        form.changed.connect(self.fit, Qt.ConnectionType.QueuedConnection)
        form.unfolded.connect(self.fit, Qt.ConnectionType.QueuedConnection)
        form.spelling_chosen.connect(lambda: self.resubmit())
        widgets = [*form.in_tab_order(), self.confirm]
        set_tab_order(widgets)
        focus_and_select(widgets[0])

    def resubmit(self) -> None:
        """Submit again, now that the GM has answered the question about an unknown word."""
        self.accept()

    def submit(self) -> bool:
        values = self.form.validated()
        if values is None:
            self.fit()
            call_soon(self, self._scroll_to_error)  # once its message has been laid out
            return False
        self._on_submit(values)
        return True

    def _scroll_to_error(self) -> None:
        for widget in filter(None, (self.focusWidget(), self.form.first_message)):
            self.body.ensureWidgetVisible(widget)

    def show_beside_field(self, refusal: Refusal) -> bool:
        return self.form.show_refusal(refusal)


def open_form(
    parent: QWidget,
    title: str,
    model: type[ModelT],
    initial: JsonObject,
    on_submit: Callable[[ModelT], object],
    confirm_text: str,
    vocabulary: Vocabulary | None = None,
) -> None:
    FormDialog(parent, title, Form(model, initial, vocabulary), on_submit, confirm_text).open()


class _NameInput(Value):
    name: Annotated[Name, FormField("Name", width=6)]


def ask_name(parent: QWidget, title: str, name: str, on_submit: Callable[[str], object], confirm_text: str) -> None:
    initial = {"name": name[:MAX_NAME_LENGTH]}
    open_form(parent, title, _NameInput, initial, lambda typed: on_submit(typed.name), confirm_text)
