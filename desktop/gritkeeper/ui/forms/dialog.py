"""Dialogs that stay open, with what was typed, until their change has been made."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Annotated, Generic

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QPlainTextEdit, QWidget

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.values import MAX_NAME_LENGTH, FormField, Name, Refusal, Value
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.forms.form import Form, ModelT
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.basic import Item, button, empty, hbox, label, say, scrolling, soon, vbox
from gritkeeper.ui.widgets.theme import BOLD, font

_WAYS_ON = " The File menu can continue in a copy, or restore a backup."


class ChangeDialog(QDialog):
    """A title, a body that scrolls if it must, and two buttons. A subclass says what `submit` does.

    Once something has been typed in it, Esc and the window's close button ask before they discard it.
    """

    def __init__(self, parent: QWidget, title: str, confirm: str, width: int) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self._title, self._width = label(title, face=font(18, BOLD), wrap=True), width
        self.heading = hbox(self._title)
        self.heading.setStretchFactor(self._title, 1)
        self.refusal = label("", "harm", font(13), wrap=True)
        self.confirm = button(confirm, look="primary")
        self.buttons = QDialogButtonBox()
        self.buttons.addButton(self.confirm, QDialogButtonBox.ButtonRole.AcceptRole)
        self.cancel = button("Cancel")
        self.question = label(
            "Discard what you typed? Press Esc again to discard it, or keep typing.", "guard", font(13), wrap=True
        )
        self._texts_at_start = Counter[str]()
        self._texts_asked_about: Counter[str] | None = None
        self.buttons.addButton(self.cancel, QDialogButtonBox.ButtonRole.RejectRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def lay_out(self, *body: Item, under: Sequence[Item] = ()) -> None:
        self._page = vbox(*body, None, gap=0)
        self.body = scrolling(self._page)
        self._frame = vbox(
            self.heading, self.body, *under, self.refusal, self.question, self.buttons, gap=10, margins=(20, 16)
        )
        self.setLayout(self._frame)
        self.refusal.hide()
        self.question.hide()
        self.confirm.setDefault(True)
        self.resize(self._width, 100)

    def fit(self) -> None:
        """Grows to show the whole body, as far as the screen allows."""
        self._page.activate()
        wanted = max(self._page.heightForWidth(self.width() - 40), self._page.minimumSize().height())
        self.body.setMinimumHeight(min(wanted, self.screen().availableSize().height() - 230))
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
        """Take the text that the dialog now holds for its own, and not the GM's."""
        self._texts_at_start = self._texts()

    def _fields(self) -> list[QLineEdit | QPlainTextEdit]:
        fields: list[QLineEdit | QPlainTextEdit] = [*self.findChildren(QLineEdit), *self.findChildren(QPlainTextEdit)]
        return [field for field in fields if field.isVisibleTo(self)]

    def _texts(self) -> Counter[str]:
        texts = (field.text() if isinstance(field, QLineEdit) else field.toPlainText() for field in self._fields())
        return Counter(text for text in texts if text.strip())

    def _may_discard(self) -> bool:
        """Return whether nothing was typed, or the GM has been asked about it already. Otherwise, ask."""
        texts = self._texts()
        if texts <= self._texts_at_start or (self.question.isVisible() and texts == self._texts_asked_about):
            return True
        self._texts_asked_about = texts
        for field in self._fields():
            field.textChanged.connect(self._withdraw_question)
        self.question.show()
        self.cancel.setText("Discard")
        self.fit()
        return False

    def _withdraw_question(self) -> None:
        self.question.hide()
        self.cancel.setText("Cancel")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Cancel):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat() and self._may_discard():
            self.reject()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_discard():
            event.ignore()
        else:
            super().closeEvent(event)

    def submit(self) -> bool:
        raise NotImplementedError

    def place(self, refusal: Refusal) -> bool:
        """Shows a refusal beside its field, if it can."""
        return False

    def tried(self) -> bool:
        """Whether the change was made. If not, it says why."""
        say(self.refusal, "")
        try:
            if self.submit():
                return True
        except (Refusal, StorageError) as error:
            if not (isinstance(error, Refusal) and self.place(error)):
                say(self.refusal, str(error) + _WAYS_ON * bool(isinstance(error, StorageError) and error.remedies))
        self.fit()
        return False

    def accept(self) -> None:
        if self.tried():
            super().accept()


class FormDialog(ChangeDialog, Generic[ModelT]):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        form: Form[ModelT],
        then: Callable[[ModelT], object],
        confirm: str,
        width: int = 440,
        under: Sequence[Item] = (),
    ) -> None:
        super().__init__(parent, title, confirm, width)
        self._then, self._slot = then, vbox()
        self.lay_out(self._slot, under=under)
        self.put(form)

    def put(self, form: Form[ModelT]) -> None:
        """In place of the one that it had."""
        empty(self._slot)
        self.form = form
        self._slot.addWidget(form)
        form.changed.connect(self.fit, Qt.ConnectionType.QueuedConnection)
        form.word_settled.connect(lambda: self.try_again())
        order = [*form.in_tab_order(), self.confirm]
        for first, second in pairwise(order):
            QWidget.setTabOrder(first, second)
        order[0].setFocus()
        if isinstance(order[0], QLineEdit):
            order[0].selectAll()

    def try_again(self) -> None:
        """A queried word has been settled."""
        self.accept()

    def submit(self) -> bool:
        answer = self.form.validated()
        if answer is None:
            self.fit()
            soon(self, self._show_the_complaint)  # once it has been laid out
            return False
        self._then(answer)
        return True

    def _show_the_complaint(self) -> None:
        for widget in filter(None, (self.focusWidget(), self.form.first_message)):
            self.body.ensureWidgetVisible(widget)

    def place(self, refusal: Refusal) -> bool:
        return self.form.object_to(refusal.field, str(refusal))


def ask(
    parent: QWidget,
    title: str,
    model: type[ModelT],
    start: JsonObject,
    then: Callable[[ModelT], object],
    confirm: str,
    vocabulary: Vocabulary | None = None,
) -> None:
    FormDialog(parent, title, Form(model, start, vocabulary), then, confirm).open()


class _Named(Value):
    name: Annotated[Name, FormField("Name", width=6)]


def ask_name(parent: QWidget, title: str, start: str, then: Callable[[str], object], confirm: str) -> None:
    ask(parent, title, _Named, {"name": start[:MAX_NAME_LENGTH]}, lambda answer: then(answer.name), confirm)
