"""A search field with its results."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.search.places import EncounterPlace
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.widgets.layouts import vbox
from gritkeeper.ui.widgets.text_table import ItemTableModel, ListSearchField, TextTable


class SearchPanel(QWidget):
    """While the field is empty, the panel is only as high as the field. With text, it takes the room that it gets."""

    active_changed = Signal(bool)  # whether it shows results, so that its owner can make room for them

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent)
        self._context, self.is_active = context, False
        self.results = TextTable(ItemTableModel[tuple[int, str]](["Result"], lambda item: [item[1]]), "Results")
        self.results.horizontalHeader().hide()
        self.field = ListSearchField(self.results, "Search the campaign")
        self.setLayout(vbox(self.field, self.results))
        self.setFocusProxy(self.field)
        self.results.hide()
        self.field.textChanged.connect(self._search)
        self.field.returnPressed.connect(self._open_selected)
        self.results.clicked.connect(self._open_selected)

    def _search(self) -> None:
        text, summaries = self.field.text().strip().casefold(), self._context.campaign.encounter_summaries()
        found = [(id_, summary.name) for id_, summary in summaries.items() if text in summary.name.casefold()]
        self.results.refill_selecting(found, [])
        self.results.setVisible(bool(text))
        if self.is_active != bool(text):
            self.is_active = bool(text)
            self.active_changed.emit(self.is_active)

    def _open_selected(self) -> None:
        for id_, _ in self.results.selected_items():
            self._context.open_place(EncounterPlace(id_))
