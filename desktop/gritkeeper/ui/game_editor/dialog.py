"""The game editor's window: its pages at the left, and the test bench at the right."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFrame, QLayout, QScrollArea, QStackedWidget, QTabBar, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.own_games.revising import catalogue_of
from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.model import Game
from gritkeeper.definitions.names import Path
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.ui.game_editor import game_options
from gritkeeper.ui.game_editor.bench import Bench
from gritkeeper.ui.game_editor.fields import TextField, is_undo_or_redo, key_option
from gritkeeper.ui.game_editor.pages import CardsPage, FilePage, FormPage, Page
from gritkeeper.ui.game_editor.panel import as_sentence
from gritkeeper.ui.game_editor.sections import SECTIONS, place_name
from gritkeeper.ui.game_files.commands import OnSaved, save_game
from gritkeeper.ui.help.manual import ManualDialog
from gritkeeper.ui.widgets.controls import button, key_name
from gritkeeper.ui.widgets.dialogs import Dialog, show_message_box
from gritkeeper.ui.widgets.labels import ElidedLabel, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, hbox, pane, vbox
from gritkeeper.ui.widgets.theme import BOLD, font

_LARGEST, _SMALLEST = QSize(1440, 900), QSize(1020, 560)
# The keys of the definition that each tab edits. The General tab has any others.
_TABS = {
    "Stack": ("layers",),
    "Stats": ("stats",),
    "Marks": ("inputs",),
    "Rolls": ("attack", "saves"),
    "Down and dead": ("states", "health", "down", "dead", "cannot_attack", "ticks_when_down"),
    "Rules": ("rules",),
    "Checks": ("checks",),
    "Rests": ("rests",),
    "Conditions": ("conditions",),
    "General": (),
    "File": (),
}


def _in_layout_order(item: QWidget | QLayout) -> Iterator[QWidget]:
    """Yield the visible widgets that Tab can reach."""
    if isinstance(item, QLayout):
        for entry in filter(None, map(item.itemAt, range(item.count()))):
            if inner := entry.widget() or entry.layout():
                yield from _in_layout_order(inner)
    elif item.isVisible():
        if item.focusPolicy().value & Qt.FocusPolicy.TabFocus.value:
            yield item
        elif content := item.widget() if isinstance(item, QScrollArea) else item.layout():
            yield from _in_layout_order(content)


def _bar(layout: QLayout) -> QFrame:
    frame = QFrame()
    frame.setObjectName("top_bar")
    frame.setLayout(layout)
    return frame


class GameEditor(Dialog):
    """Changes nothing in the campaign until Save. A game that `is_new` then gets an id from its name.

    With `try_game`, nothing is saved: that is given the game, and may raise Refusal.
    """

    def __init__(
        self,
        parent: QWidget,
        campaign: Campaign,
        game: Game,
        is_new: bool = False,
        on_saved: OnSaved = lambda id_: None,
        as_default: bool = False,
        try_game: Callable[[Game], object] | None = None,
    ) -> None:
        super().__init__(parent, "New game" if is_new else "Try a change to the game" if try_game else "Edit the game")
        self._campaign, self._is_new, self._on_saved = campaign, is_new, on_saved
        self._as_default, self._try_game, self._confirm_text = as_default, try_game, "Try it" if try_game else "Save"
        self.draft = draft = GameDraft(copy_with(game, conditions=catalogue_of(game)), is_saved=not is_new)
        self.name = TextField("The game's name", key_option(draft, ("name",)), "The game's name")
        self.name.setFont(font(17, BOLD))
        self.name.setFixedWidth(300)
        self._undo = button("↺ Undo", partial(self._step, draft.undo), tip=f"Undo ({key_name('Ctrl+Z')})")
        self._redo = button("↻", partial(self._step, draft.redo), tip=f"Redo ({key_name('Ctrl+Shift+Z')})")
        self._redo.setAccessibleName("Redo")
        self.problem = ElidedLabel("harm", 13)
        self._show_problem = button("Show", self._go_to_problem, "warning")
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=True)
        self.tabs.setObjectName("tabs")
        self.tabs.setAccessibleName("Parts of the game")
        for title in _TABS:
            self.tabs.addTab(title)
        self._pages: dict[str, Page] = {}
        self._stack, self.bench = QStackedWidget(), Bench(campaign, draft)
        manual = button("Help", lambda: ManualDialog(self, "own-games").show())
        save = button(self._confirm_text, self._save, "primary", f"{self._confirm_text} ({key_name('Ctrl+S')})")
        tools = (self._undo, self._redo, manual, button("Cancel", self.reject), save)
        bar = _bar(hbox(self.name, self._show_problem, Stretch(self.problem), *tools, gap=7, margins=(14, 8)))
        tab_row = _bar(hbox(self.tabs, margins=(10, 0)))
        body = hbox(Stretch(vbox(tab_row, Stretch(self._stack), gap=0)), pane(vbox(self.bench), "right"), gap=0)
        self.setLayout(vbox(bar, Stretch(body), gap=0))
        self.setMinimumSize(_SMALLEST)
        self.resize((parent.window().size() - QSize(16, 16)).boundedTo(_LARGEST))
        draft.on_change = self._on_draft_changed
        self.tabs.currentChanged.connect(self._show_page)
        self._show_page()
        (self.name if is_new else self.tabs).setFocus()
        if is_new:
            self.name.selectAll()

    @property
    def page(self) -> Page:
        title = self.tabs.tabText(self.tabs.currentIndex())
        if title not in self._pages:
            self._pages[title] = self._new_page(title)
            self._stack.addWidget(self._pages[title])
        return self._pages[title]

    def _new_page(self, title: str) -> Page:
        if title == "File":
            return FilePage(self.draft, self._refresh_bar)
        if title in ("Rolls", "General"):
            return FormPage(self.draft, game_options.roll_options if title == "Rolls" else game_options.general_options)
        section = SECTIONS[_TABS[title][0]]
        return CardsPage(self.draft, section, game_options.down_options if section.table == "states" else None)

    @property
    def _file_page(self) -> FilePage | None:
        page = self._pages.get("File")
        return page if isinstance(page, FilePage) else None

    def _read_typed_file(self) -> None:
        if self._file_page:
            self._file_page.flush()

    def _show_page(self) -> None:
        self._read_typed_file()
        page = self.page
        page.rebuild()
        page.refresh()
        self._stack.setCurrentWidget(page)
        self._refresh_bar()

    def _on_draft_changed(self, is_reshaped: bool) -> None:
        focused = QApplication.focusWidget()
        if is_reshaped:
            self.page.rebuild()
        if self._file_page:
            self._file_page.forget_stale_error()
        self.page.refresh()
        if focused and not focused.isVisible():  # its card has been built again
            twins = (each for each in _in_layout_order(self.page) if each.accessibleName() == focused.accessibleName())
            (next(twins, None) or self.tabs).setFocus()
        self._refresh_bar()
        self.bench.draft_changed()

    def _refresh_bar(self) -> None:
        self.name.refresh()
        self._undo.setEnabled(self.draft.can_undo)
        self._redo.setEnabled(self.draft.can_redo)
        text = f"The file: {self._file_page.error}" if self._file_page and self._file_page.error else ""
        if self.draft.problems:
            problem = self.draft.problems[0]
            place = place_name(self.draft, problem.path) if problem.path else ""
            text = as_sentence(problem, f"In {place}, a field" if problem.path[2:] else place[:1].upper() + place[1:])
        self.problem.setText(text)
        self.problem.setToolTip(tooltip(text))
        self._show_problem.setVisible(bool(text))

    def _go_to_problem(self) -> None:
        path: Path = self.draft.problems[0].path if self.draft.problems else ()
        title = next((title for title, keys in _TABS.items() if path[0] in keys), "General") if path else "File"
        self.tabs.setCurrentIndex(list(_TABS).index(title))
        self.page.reveal(path)

    def _step(self, undo_or_redo: Callable[[], None]) -> None:
        self._read_typed_file()
        undo_or_redo()

    def _save(self) -> None:
        self._read_typed_file()
        game = self.draft.game
        if game is None or self.problem.text():
            self._go_to_problem()
            show_message_box(self, f"The game cannot be saved yet.\n\n{self.problem.text()}")
            return
        if not game.name and (self._is_new or self.draft.start.name):
            self.name.setFocus()
            show_message_box(self, "Give the game a name first.")
        elif self._is_new:
            game = copy_with(game, id=self._campaign.games.free_id(game.name))
            save_game(self, self._campaign, game, self._finish, self._as_default)
        elif not self.draft.is_modified:
            self.accept()
        elif self._try_game:
            self._try(self._try_game, game)
        else:
            save_game(self, self._campaign, game, self._finish)

    def _try(self, try_game: Callable[[Game], object], game: Game) -> None:
        try:
            try_game(game)
        except Refusal as refusal:
            show_message_box(self, str(refusal))
        else:
            self.accept()

    def _finish(self, id_: str) -> None:
        self.accept()
        self._on_saved(id_)

    def _discard(self) -> None:
        super().reject()

    def reject(self) -> None:
        self._read_typed_file()
        if self.draft.is_modified or self.problem.text():
            choices = {self._confirm_text: self._save, "Discard the changes": self._discard}
            show_message_box(self, "Close the editor? The game has changes that are not saved.", choices)
        else:
            super().reject()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_undo_or_redo(event):
            self._step(self.draft.undo if event.matches(QKeySequence.StandardKey.Undo) else self.draft.redo)
        elif event.matches(QKeySequence.StandardKey.Save):
            self._save()
        elif event.matches(QKeySequence.StandardKey.NextChild) or event.matches(QKeySequence.StandardKey.PreviousChild):
            step = 1 if event.matches(QKeySequence.StandardKey.NextChild) else -1
            self.tabs.setCurrentIndex((self.tabs.currentIndex() + step) % self.tabs.count())
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, is_forward: bool) -> bool:
        """Go by the layout. Qt would go by the order in which the widgets were made, and cards are made last."""
        layout = self.layout()
        assert layout is not None
        widgets, focused = [each for each in _in_layout_order(layout) if each.isEnabled()], self.focusWidget()
        if focused not in widgets:
            return super().focusNextPrevChild(is_forward)
        reached = widgets[(widgets.index(focused) + (1 if is_forward else -1)) % len(widgets)]
        reached.setFocus(Qt.FocusReason.TabFocusReason if is_forward else Qt.FocusReason.BacktabFocusReason)
        return True
