"""The middle of the Journal screen: one night's name and date, its fights and its notes."""

from functools import partial
from typing import Annotated

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QPlainTextEdit, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.journal.dates import how_long_ago, long_date
from gritkeeper.campaign.journal.fights import FightLine, FightState, describe_fight
from gritkeeper.campaign.journal.nights import Night
from gritkeeper.campaign.journal.records import UntilChanged
from gritkeeper.domain.names import join_nonempty, pluralize
from gritkeeper.domain.values import FormField, Notes, Value
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.live_form import LiveForm
from gritkeeper.ui.forms.page_slot import PageSlot
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.widgets.controls import MenuButton, action_button, temporary_menu
from gritkeeper.ui.widgets.labels import caption, label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.theme import BOLD, font
from gritkeeper.ui.widgets.two_line_list import TwoLineList, TwoLineText, text_badge

NIGHT_ACTIONS = ("name_night", "date_night", "merge_earlier", "merge_later", "split_night")
_COLOURS: dict[FightState, str] = {"Won": "health", "Lost": "harm", "Running": "guard"}
_ROW_HEIGHT, _CARD_PADDING, _NO_MAXIMUM = 48, 6, 2**24 - 1
_NOTES_HINT = "What happened, what was promised, and what to remember next time. The players never see this."


class NightNotes(Value):
    notes: Annotated[Notes, FormField("Notes", lines=4)] = ""


def _notes_form(notes: str) -> Form[NightNotes]:
    """Return a form whose one field takes all the height that there is."""
    form = Form(NightNotes, {"notes": notes})
    [box], [grid] = form.findChildren(QPlainTextEdit), form.findChildren(QGridLayout)
    box.setPlaceholderText(_NOTES_HINT)
    box.setMaximumHeight(_NO_MAXIMUM)
    grid.setAlignment(box.parentWidget() or box, Qt.AlignmentFlag(0))
    return form


def _write_notes(id_: int, campaign: Campaign, answer: NightNotes) -> None:
    campaign.journal.write_notes(id_, answer.notes)


class NightPage(QWidget):
    fight_selected = Signal()

    notes: LiveForm[NightNotes]
    notes_box: QPlainTextEdit

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent)
        self._context, self._campaign, self._is_filling = context, context.campaign, False
        self._night: Night | None = None
        # A fight is read when its row is first painted. This is by the night's id and the encounter's.
        self._lines = UntilChanged(self._campaign, dict[tuple[int, int], FightLine | None])
        self.title, self.subtitle = shrinkable(label(face=font(20, BOLD))), shrinkable(label("", "muted"))
        self.change_button = MenuButton(self.add_night_actions, "Name, date, merge or split this night")
        self.change_button.setText("Change")
        self.fights: TwoLineList[int] = TwoLineList("Fights", self._fight_lines)
        self._open_button = action_button(context.actions["open_fight"], "Open", "small")
        card = container(vbox(self.fights, margins=(_CARD_PADDING, _CARD_PADDING)), "proposal")
        self._fights_part = container(vbox(hbox(caption("Fights"), None, self._open_button), card, gap=6))
        self._no_fights = shrinkable(label("No fights on this night. A fight joins it when it begins.", "muted"))
        self._notes_slot = PageSlot[LiveForm[NightNotes]]()
        heading = hbox(Stretch(vbox(self.title, self.subtitle, gap=1)), self.change_button)
        parts = heading, self._fights_part, self._no_fights, Stretch(self._notes_slot.layout)
        self.setLayout(vbox(*parts, gap=12, margins=(18, 14)))
        self.fights.selectionModel().selectionChanged.connect(self._on_selection_changed)
        self.fights.activated.connect(context.actions["open_fight"].trigger)
        self.fights.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.fights.customContextMenuRequested.connect(self._open_context_menu)

    @property
    def fight_id(self) -> int | None:
        return next(iter(self.fights.selected_items()), None)

    def add_night_actions(self, menu: QMenu) -> None:
        menu.addActions([self._context.actions[id_] for id_ in NIGHT_ACTIONS])

    def _open_context_menu(self, at: QPoint) -> None:
        menu = temporary_menu(self)
        menu.addActions([self._context.actions["open_fight"], self._context.actions["split_night"]])
        menu.popup(self.fights.viewport().mapToGlobal(at))

    def show_night(self, night: Night | None, fight_id: int | None = None) -> None:
        """With no fight to select, the selected one stays so if it is in this night, and otherwise the first is."""
        self._night, ids, fight_id = night, night.encounters if night else (), fight_id or self.fight_id
        self._is_filling = True
        if ids != self.fights.rows.items or fight_id != self.fight_id:
            self.fights.refill_selecting(ids, [ids.index(fight_id) if fight_id in ids else 0] if ids else [])
        self._is_filling = False
        if night is None:
            self._notes_slot.clear()
            return
        self.title.setText(night.title)
        when = how_long_ago(night.date, self._campaign.journal.today()), pluralize(len(ids), "fight") if ids else ""
        subtitle = join_nonempty(" · ", long_date(night.date) if night.name else "", *when)
        self.subtitle.setText(subtitle[:1].upper() + subtitle[1:])
        self._fights_part.setVisible(bool(ids))
        self._no_fights.setVisible(not ids)
        self.fights.viewport().update()
        self._fit_fights()
        self._show_notes(night)

    def flush(self) -> None:
        for notes in list(self._notes_slot.pages.values()):
            notes.flush()

    def line_of(self, id_: int) -> FightLine | None:
        """Return None if the fight cannot be read."""
        if self._night is None:
            return None
        lines, key = self._lines(), (self._night.id, id_)
        if key not in lines:
            try:
                lines[key] = describe_fight(self._campaign, self._campaign.journal, self._night, id_)
            except StorageError:
                lines[key] = None
        return lines[key]

    def _fight_lines(self, id_: int) -> TwoLineText:
        if (line := self.line_of(id_)) is None:
            return TwoLineText(f"Encounter {id_}", "It cannot be read. See File → Check.", "Damaged", "harm")
        colour, draw_rounds = _COLOURS.get(line.state, "muted"), text_badge(line.rounds)
        return TwoLineText(line.name, line.met, line.state, colour, draw_rounds, line.rounds)

    def _on_selection_changed(self) -> None:
        if not self._is_filling:
            self.fight_selected.emit()

    def _show_notes(self, night: Night) -> None:
        notes = self._notes_slot.pages.get(night.id)
        if notes is None:
            notes = self._context.autosave.add("", _notes_form(night.notes), partial(_write_notes, night.id))
        self.notes, notes.title = notes, f"the notes of {night.title}"
        notes.show_values({"notes": night.notes})
        [self.notes_box] = notes.findChildren(QPlainTextEdit)
        self._notes_slot.show(night.id, notes, notes)
        QWidget.setTabOrder(self.change_button, self.fights)
        QWidget.setTabOrder(self.fights, self._open_button)
        QWidget.setTabOrder(self._open_button, self.notes_box)

    def _fit_fights(self) -> None:
        """Give the fights up to half of the page, so that the notes always have room."""
        most_rows = max(2, (self.height() - 120) // 2 // _ROW_HEIGHT) + 0.5  # half a row shows that there are more
        self.fights.setFixedHeight(round(min(len(self.fights.rows.items), most_rows) * _ROW_HEIGHT))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_fights()
