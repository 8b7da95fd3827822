"""The Bestiary screen's list of statblocks, with its search field, filters and order."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import compress, count, islice
from operator import attrgetter

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QFrame

from gritkeeper.campaign.bestiary.search import ORDERS, Choice, Facet, Search, SearchIndex
from gritkeeper.storage.values import StatblockSummary
from gritkeeper.ui.bestiary.filter_bar import FilterBar
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.widgets.controls import ComboBox
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import hbox, vbox
from gritkeeper.ui.widgets.statblock_search import SearchField, card_lines
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.two_line_list import TwoLineList

_KEY = attrgetter("key")


class StatblockListPane(QFrame):
    selection_changed = Signal()

    def __init__(self, context: ScreenContext) -> None:
        super().__init__()
        self.setObjectName("left_pane")
        self._campaign = campaign = context.campaign
        self._search, self.is_stale = Search(SearchIndex([]), campaign.rulesets), True
        self.results = TwoLineList[StatblockSummary]("Bestiary", lambda summary: card_lines(summary, campaign))
        self.results.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.results.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.field = SearchField(self.results, "Search names, tags, games")
        self.filter_bar = FilterBar(self._filter_choices)
        self.order, self.count = ComboBox("Sort by", ORDERS), label("", "muted", font(12))
        self.order.setProperty("look", "small")
        self.order.setCurrentText(context.preferences.bestiary_order)
        sorting = hbox(self.count, None, label("Sort", "muted", font(12)), self.order)
        self.setLayout(vbox(self.field, self.filter_bar, sorting, self.results, margins=(12, 12)))
        self.field.textChanged.connect(self._on_search_changed)
        self.filter_bar.changed.connect(self._on_filters_changed)
        self.order.currentTextChanged.connect(partial(setattr, context.preferences, "bestiary_order"))
        self.order.currentIndexChanged.connect(lambda: self.reload())
        self.results.selectionModel().selectionChanged.connect(self._on_selection_changed)
        menu = context.menus["bestiary"]
        self.results.customContextMenuRequested.connect(lambda position: menu.popup(self.results.mapToGlobal(position)))

    def select(self, keys: Sequence[int]) -> None:
        """If the search or a filter hides any of these, list the whole bestiary."""
        if self.is_stale:
            self.reload()
        is_narrowed = self.field.text() or self.filter_bar.filters
        if is_narrowed and not set(keys) <= set(map(_KEY, self.results.rows.items)):
            self.filter_bar.clear()
            self.field.clear()
        bestiary, listed = self._campaign.statblocks.bestiary, self.results.rows.items
        if rows := sorted(listed.index(bestiary[key]) for key in keys if key in bestiary):
            self.results.select(rows)
        self.results.scrollTo(self.results.currentIndex())

    def reload(self) -> None:
        """Search the bestiary again. The selected statblocks stay listed even if they no longer match."""
        bestiary = self._campaign.statblocks.bestiary
        kept = set(map(_KEY, self.results.selected_items())) & bestiary.keys()
        self._search, self.is_stale = self._new_search(self.filter_bar.filters), False
        self.filter_bar.offer(self._campaign.statblocks.index.useful_facets)
        found = self._search.find(self.field.text())
        if len(found) < len(bestiary):
            found[:0] = [bestiary[key] for key in kept.difference(map(_KEY, found))]
        rows = compress(count(), map(kept.__contains__, map(_KEY, found)))  # a loop would be slow over 100,000
        self.results.refill_selecting(found, list(islice(rows, len(kept))))
        self._on_selection_changed()

    def _new_search(self, filters: Mapping[Facet, str]) -> Search:
        return Search(self._campaign.statblocks.index, self._campaign.rulesets, self.order.currentText(), filters)

    def _filter_choices(self, facet: Facet) -> list[Choice]:
        others = {other: key for other, key in self.filter_bar.filters.items() if other != facet}
        return self._new_search(others).choices(self.field.text(), facet)

    def _on_filters_changed(self) -> None:
        self._search = self._new_search(self.filter_bar.filters)
        self._on_search_changed()

    def _on_search_changed(self) -> None:
        found = self._search.find(self.field.text())
        self.results.rows.fill(found)
        self.results.select([0] if found else [])
        self._on_selection_changed()

    def _on_selection_changed(self) -> None:
        self.count.setText(f"{len(self.results.rows.items):,} of {len(self._campaign.statblocks.bestiary):,}")
        self.selection_changed.emit()
