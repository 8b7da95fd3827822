"""The editor's pages: a list of cards with its palette, a plain form, and the game's file."""

from collections.abc import Callable
from functools import partial

import tomli_w
from PySide6.QtCore import QPoint
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QPlainTextEdit, QScrollArea, QWidget

from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.editing.pieces import piece_at
from gritkeeper.definitions.names import Path
from gritkeeper.definitions.reading import GameError, game_from_toml, game_text
from gritkeeper.ui.forms.form_area import form_area
from gritkeeper.ui.game_editor.cards import CardColumn
from gritkeeper.ui.game_editor.layer_options import LayerOptions
from gritkeeper.ui.game_editor.palette import Palette
from gritkeeper.ui.game_editor.panel import Panel, as_sentence, attempt, first_within
from gritkeeper.ui.game_editor.sections import Section, remove_card
from gritkeeper.ui.widgets.labels import caption, label, set_style_property, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, clear_layout, hbox, vbox
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.timers import call_soon, single_shot

Fill = Callable[[Panel], object]
_MARGINS, _READ_DELAY_MS = (18, 12), 300


class Page(QWidget):
    def __init__(self, draft: GameDraft) -> None:
        super().__init__()
        self.draft = draft

    def rebuild(self) -> None:
        """Make the widgets again, since the draft may have other parts. `refresh` is called next."""

    def refresh(self) -> None:
        """Show the draft's values and problems."""

    def reveal(self, path: Path) -> None:
        """Put the focus as near as possible to the part at this path."""


class _FormHolder(QWidget):
    def __init__(self, draft: GameDraft, fill: Fill) -> None:
        super().__init__()
        self._fill, self._layout, self.panel = fill, vbox(), Panel(draft)
        self.setLayout(self._layout)

    def rebuild(self) -> None:
        clear_layout(self._layout)
        self.panel = Panel(self.panel.draft)
        self._fill(self.panel)
        self._layout.addWidget(self.panel)
        self.panel.refresh()
        self.panel.show()


def _focus(area: QScrollArea, widget: QWidget | None) -> None:
    if widget:
        widget.setFocus()
        call_soon(widget, lambda: area.ensureWidgetVisible(widget))


class FormPage(Page):
    def __init__(self, draft: GameDraft, fill: Fill) -> None:
        super().__init__(draft)
        self._form = _FormHolder(draft, fill)
        self._area = form_area(vbox(self._form, None, margins=(24, 18)), "workspace")
        self.setLayout(vbox(self._area))

    def rebuild(self) -> None:
        self._form.rebuild()

    def refresh(self) -> None:
        self._form.panel.refresh()

    def reveal(self, path: Path) -> None:
        _focus(self._area, self._form.panel.field_for(path))


class CardsPage(Page):
    def __init__(self, draft: GameDraft, section: Section, fill_top: Fill | None = None) -> None:
        super().__init__(draft)
        self._section, self._is_stack = section, section.table == "layers"
        self._open: int | None = None
        self._top = _FormHolder(draft, fill_top) if fill_top else None
        self.column = CardColumn(has_arrows=self._is_stack)
        self.column.toggled.connect(lambda index: self._open_card(None if index == self._open else index))
        self.column.moved.connect(self._move)
        self.column.removed.connect(self._remove)
        self.column.dragged_to.connect(self._scroll_to)
        palette = Palette(f"Add a {'piece' if self._is_stack else section.noun}", section.palette)
        palette.chosen.connect(self._add)
        self._message = shrinkable(label("", "guard", font(13)))
        self._empty = label(f"No {section.noun}s yet. Add one from the left.", "muted")
        self._formulas = QCheckBox("Show formulas")
        self._formulas.setAccessibleName("Show formulas")
        self._formulas.toggled.connect(lambda: self._open_card(self._open))
        top = hbox(Stretch(shrinkable(label(section.introduction, "muted", font(13)))))
        cards = vbox(self.column, gap=0)
        if self._is_stack:
            top.addWidget(self._formulas)
            cards.insertLayout(0, hbox(caption("The hit", "guard"), margins=(18, 0)))
            cards.addLayout(hbox(caption("What is left over"), margins=(18, 0)))
        column = vbox(top, self._message, cards, self._empty, None, gap=10, margins=_MARGINS)
        if self._top:
            column.insertWidget(0, self._top)
        self._area = form_area(column, "workspace")
        self.setLayout(hbox(palette, Stretch(self._area), gap=0))

    def _count(self) -> int:
        return len(self.draft.get((self._section.table,), ()))

    def rebuild(self) -> None:
        if self._top:
            self._top.rebuild()
        self.column.set_count(self._count())
        self._empty.setVisible(not self._count())
        if self._open is not None and self._open >= self._count():
            self._open = None
        self._fill_open_card()

    def _fill_open_card(self) -> None:
        if self._open is None:
            return
        panel = Panel(self.draft)
        if self._is_stack and (self._formulas.isChecked() or piece_at(self.draft, self._open) == "custom"):
            LayerOptions(panel, self._open).fill_with_formulas()
        else:
            self._section.fill(panel, self._open)
        self.column.cards[self._open].set_panel(panel)

    def refresh(self) -> None:
        draft, table = self.draft, self._section.table
        if self._top:
            self._top.panel.refresh()
        set_text_or_hide(self._message, " ".join(each.text for each in draft.advice if each.path == (table,)))
        for index, card in enumerate(self.column.cards):
            path, heading = draft.by_keys((table, index)), self._section.heading(draft, index)
            problem, advice = first_within(draft.problems, path), first_within(draft.advice, path)
            if card.panel:
                card.panel.refresh()
            found, message = problem or advice, ""
            if found and not (card.panel and card.panel.field_for(found.path)):
                message = as_sentence(found, "A field of this card") if problem else found.text
            card.head.fill(heading, message, is_error=bool(problem))
            card.outline = "harm" if problem else heading.emblem.colour if card.panel else "edge"
            card.update()

    def _open_card(self, index: int | None) -> None:
        if self._open is not None:
            self.column.cards[self._open].set_panel(None)
        self._open = index
        self._fill_open_card()
        self.refresh()
        self._scroll_to_open_card()

    def _scroll_to_open_card(self) -> None:
        def scroll() -> None:
            QApplication.sendPostedEvents()  # the layouts, so that the card has its place
            if self._open is not None:
                card = self.column.cards[self._open]
                self._scroll_to(card.geometry().bottomLeft())
                self._scroll_to(card.pos())

        call_soon(self, scroll)

    def _scroll_to(self, point: QPoint) -> None:
        self._area.ensureVisible(0, self.column.y() + point.y(), 0, 36)

    def _add(self, add: Callable[[GameDraft], int]) -> None:
        def change() -> None:
            self._open = add(self.draft)
            self.draft.mark_reshaped()

        attempt(self, self.draft, change)
        if self._open is not None:
            card = self.column.cards[self._open]
            name = card.panel.findChild(QLineEdit) if card.panel else None
            (name or card.head).setFocus()
            if name:
                name.selectAll()
            self._scroll_to_open_card()

    def _move(self, old: int, new: int) -> None:
        order = list(range(self._count()))
        order.insert(new, order.pop(old))
        self._open = None if self._open is None else order.index(self._open)
        attempt(self, self.draft, partial(self.draft.move, (self._section.table,), old, new))

    def _remove(self, index: int) -> None:
        def change() -> None:
            remove_card(self.draft, self._section.table, index)
            if self._open is not None:
                self._open = None if self._open == index else self._open - (self._open > index)

        attempt(self, self.draft, change)
        if self.column.cards:
            self.column.cards[min(index, self._count() - 1)].head.setFocus()

    def reveal(self, path: Path) -> None:
        table = self._section.table
        index = next((i for i in range(self._count()) if self.draft.by_keys((table, i)) == path[:2]), None)
        if index is not None:
            self._open_card(index)
            card = self.column.cards[index]
            if self._is_stack and card.panel and not card.panel.field_for(path):
                self._formulas.setChecked(True)
            _focus(self._area, (card.panel.field_for(path) if card.panel else None) or card.head)
        elif self._top:
            _focus(self._area, self._top.panel.field_for(path))


class FilePage(Page):
    """Shows the draft as TOML. Text that is a valid game replaces the draft, and any other is kept until it is."""

    def __init__(self, draft: GameDraft, on_error: Callable[[], object]) -> None:
        super().__init__(draft)
        self.error, self._on_error = "", on_error
        self._shown = ""  # the JSON of the draft that the text was written from or read into
        self.text = QPlainTextEdit()
        self.text.setAccessibleName("The game's file")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setTabChangesFocus(True)
        self._timer = single_shot(self, _READ_DELAY_MS, self._read)
        self.text.textChanged.connect(self._timer.start)
        self._message = shrinkable(label("", "harm", font(13)))
        hint = "This is the game as its file has it. You can change it here, or paste another game over it."
        self.setLayout(vbox(label(hint, "muted", font(13)), Stretch(self.text), self._message, margins=_MARGINS))

    def flush(self) -> None:
        """Read what has just been typed."""
        if self._timer.isActive():
            self._timer.stop()
            self._read()

    def _read(self) -> None:
        try:
            data = game_from_toml(self.text.toPlainText().encode(errors="replace")).to_json()
        except GameError as error:
            self._set_error(str(error))
            return
        data["id"] = self.draft.data["id"]
        self._shown = game_text(data)
        self._set_error("")
        with self.draft.edit(self):
            self.draft.data = data

    def _set_error(self, error: str) -> None:
        self.error = error
        set_text_or_hide(self._message, error)
        set_style_property(self.text, "wrong", bool(error))
        self._on_error()

    def forget_stale_error(self) -> None:
        """Text that could not be read is dropped once the draft is changed in another way."""
        if self.error and game_text(self.draft.data) != self._shown:
            self._set_error("")

    def refresh(self) -> None:
        if (current := game_text(self.draft.data)) != self._shown or self.text.document().isEmpty():
            self._shown = current
            self.text.setPlainText(tomli_w.dumps(self.draft.game.to_json() if self.draft.game else self.draft.data))
            self._timer.stop()
            self._set_error("")

    def reveal(self, path: Path) -> None:
        self.text.setFocus()
