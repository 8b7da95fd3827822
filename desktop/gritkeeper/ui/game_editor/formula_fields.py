"""The fields for formulas: one to type a formula in, and two that offer the common formulas in plain words."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QWidget

from gritkeeper.definitions.editing.clauses import (
    COMPARISONS,
    clauses_at,
    damage_subjects,
    join_clauses,
    number_met_after,
    split_clauses,
    split_comparison,
    stat_amounts,
)
from gritkeeper.definitions.expressions import MAX_EXPRESSION_LENGTH, NAME_PATTERN
from gritkeeper.definitions.names import Path, names_at
from gritkeeper.ui.game_editor.fields import ChoiceField, Field, GroupHeading, Items, Option, TextField
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import tooltip
from gritkeeper.ui.widgets.layouts import Stretch, clear_layout, container, hbox, vbox

_FUNCTIONS = {"min(": "the lowest of", "max(": "the highest of", "floor(": "rounded down", "ceil(": "rounded up"}
_NAME_ROLE = Qt.ItemDataRole.UserRole
_TOP = Qt.AlignmentFlag.AlignTop
_WORD_AT_END = re.compile(rf"(?<!\w){NAME_PATTERN}$")
_CUSTOM = object()  # the item that stands for a formula of the GM's own


class FormulaField(TextField):
    """Completes the name at the cursor. Down lists every name that the formula may use."""

    def __init__(
        self, name: str, option: Option, placeholder: str = "", empty: Any = None, place: Path | None = None
    ) -> None:
        """`place` is the formula's path, if the option has none."""
        super().__init__(name, option, placeholder, empty, MAX_EXPRESSION_LENGTH)
        self._place = place or option.path or ()
        self.setToolTip(tooltip("A number or a formula. Press Down to list the names that it may use."))
        self.names = QCompleter(self)
        self._model = QStandardItemModel(self.names)
        self.names.setModel(self._model)
        self.names.setWidget(self)
        self.names.setMaxVisibleItems(12)
        self.names.activated[QModelIndex].connect(self._take_name)  # type: ignore[index]
        self.textEdited.connect(lambda: self._offer_names(is_asked_for=False))

    def _word(self) -> str:
        match = _WORD_AT_END.search(self.text()[: self.cursorPosition()])
        return match[0] if match else ""

    def _offer_names(self, is_asked_for: bool) -> None:
        draft, word = self.option.draft, self._word().lower()
        known = names_at(draft.outline, draft.by_keys(self._place)) | _FUNCTIONS
        if is_asked_for and word in known:
            word = ""
        found = [name for name in known if name.lower().startswith(word) or known[name].lower().startswith(word)]
        popup = self.names.popup()
        assert popup is not None
        if not found or not (is_asked_for or (word and word not in (*known, "if", "or", "and", "not", "else"))):
            popup.hide()
            return
        self._model.clear()
        for name in sorted(found, key=lambda name: (name.startswith(("is_", "attacker_")), name in _FUNCTIONS)):
            item = QStandardItem(f"{name}   ·   {known[name]}")
            item.setData(name, _NAME_ROLE)
            self._model.appendRow(item)
        area = self.rect()
        area.setWidth(max(area.width(), min(520, popup.sizeHintForColumn(0) + 30), 300))
        self.names.complete(area)
        popup.setCurrentIndex(self.names.completionModel().index(0, 0))

    def _take_name(self, index: QModelIndex) -> None:
        length = len(self._word())
        if length:
            self.setSelection(self.cursorPosition() - length, length)
        self.insert(index.data(_NAME_ROLE))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.names.popup()
        is_open = popup is not None and popup.isVisible()
        if is_open and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab, Qt.Key.Key_Escape):
            event.ignore()  # the completer acts on these
        elif event.key() == Qt.Key.Key_Down and not is_open:
            self._offer_names(is_asked_for=True)
        else:
            super().keyPressEvent(event)


def _spaceless(formula: object) -> object:
    return formula.replace(" ", "").replace("==0", "<=0") if isinstance(formula, str) else formula


class AmountField(QWidget, Field):
    """A list of formulas in plain words. Its last item shows a field for any other."""

    def __init__(
        self,
        name: str,
        option: Option,
        items: Items,
        custom: str = "a number or formula…",
        empty: Any = "",
        place: Path | None = None,
    ) -> None:
        super().__init__()
        self.option, self._items, self._is_custom = option, items, False
        chosen = Option(option.draft, self._chosen_item, self._choose)
        self.choice = ChoiceField(name, chosen, lambda: {**self._offered(), _CUSTOM: custom})
        self.formula = FormulaField(f"{name}, as a formula", option._replace(put=self._type), "", empty, place)
        self.formula.hide()
        self.setFocusProxy(self.choice)
        self._lay_out()

    def _lay_out(self) -> None:
        self.setLayout(hbox(Stretch(self.choice), Stretch(self.formula, 2), gap=6))

    def _offered(self) -> Mapping[Any, str]:
        return self._items() if callable(self._items) else self._items

    def _chosen_item(self) -> object:
        value = self.option.get()
        same = (item for item in self._offered() if _spaceless(item) == _spaceless(value))
        return _CUSTOM if self._is_custom else next(same, _CUSTOM)

    def _choose(self, item: Any) -> None:
        self._is_custom = item is _CUSTOM
        if self._is_custom:
            self.formula.show()
            self.formula.show_value(self.option.get())
            self.formula.setFocus()
            self.formula.selectAll()
        else:
            self.option.put(item)

    def _type(self, text: Any) -> None:
        self._is_custom = True  # or the field would vanish when its text happens to be one of the items
        self.option.put(text)

    def show_value(self, value: Any) -> None:
        self.choice.refresh()
        self.formula.refresh()
        self.formula.setVisible(self._chosen_item() is _CUSTOM)
        self.refusal = self.choice.refusal


@dataclass(frozen=True)
class _Subject:
    """The item for an amount of damage to compare: its name, or the position of the layer that it is past."""

    key: str | int


class ClauseField(AmountField):
    """One clause. Under its list come the comparison for an amount of damage, or the field for a formula."""

    def __init__(self, name: str, option: Option, items: Items, place: Path | None) -> None:
        draft = option.draft
        sign, value = (Option(draft, partial(self._part, index), partial(self._set_part, index)) for index in (1, 2))
        self._sign = ChoiceField(f"{name}: comparison", sign, COMPARISONS)
        self._value = AmountField(f"{name}: compared with", value, lambda: stat_amounts(draft.outline), place=place)
        self._sign.setFixedWidth(112)
        self._comparison = container(hbox(self._sign, Stretch(self._value), gap=6))
        super().__init__(name, option, items, "a formula…", place=place)

    def _lay_out(self) -> None:
        self.setLayout(vbox(self.choice, self._comparison, self.formula, gap=6))
        self._comparison.hide()

    def _part(self, index: int) -> str:
        return (split_comparison(self.option.get()) or ("", ">=", ""))[index]

    def _set_part(self, index: int, text: str) -> None:
        self.option.put(" ".join(text if each == index else self._part(each) for each in range(3)))

    def _chosen_item(self) -> object:
        item, name = super()._chosen_item(), self._part(0)
        if item is not _CUSTOM or self._is_custom or not name:
            return item
        for subject in (each for each in self._offered() if isinstance(each, _Subject)):
            if name == (
                subject.key if isinstance(subject.key, str) else self.option.draft.get(("layers", subject.key, "as"))
            ):
                return subject
        return _CUSTOM

    def _choose(self, item: Any) -> None:
        if isinstance(item, _Subject):
            draft, is_comparing = self.option.draft, isinstance(self._chosen_item(), _Subject)
            name = item.key if isinstance(item.key, str) else draft.name_past(item.key)
            sign, value = (
                (self._part(1), self._part(2)) if is_comparing else (">=", number_met_after(draft.outline, item.key))
            )
            item = f"{name} {sign} {value}"
        super()._choose(item)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        self._comparison.setVisible(is_comparing := isinstance(self._chosen_item(), _Subject))
        if is_comparing:
            self._sign.refresh()
            self._value.refresh()


class ClausesField(QWidget, Field):
    """A formula that is true or false, as clauses in plain words that "and" or "or" joins."""

    def __init__(
        self,
        name: str,
        option: Option,
        unset: str,
        more: Callable[[], Mapping[Any, str]] = dict,
        joiner: str = "and",
    ) -> None:
        """`unset` has the words for no formula, and `more` gives items to offer before the usual ones."""
        super().__init__()
        self.option, self._name, self._unset, self._more = option, name, unset, more
        self._joiner = self._usual_joiner = joiner
        self._clauses: list[str] = []
        self._formula: object = _CUSTOM  # the value that the clauses stand for
        self._offers: dict[Any, str] = {}
        self._fields: list[Field] = []
        self.rows: list[AmountField] = []
        self._layout = vbox(gap=6)
        self.setLayout(self._layout)

    def show_value(self, value: Any) -> None:
        draft, path = self.option.draft, self.option.path or ()
        moment = draft.get((*path[:2], "on"), "") if path[0] == "rules" else ""
        subjects = damage_subjects(draft.outline, path, moment)
        groups: list[tuple[str, Mapping[Any, str]]] = list(
            clauses_at(draft.outline, draft.by_keys(path), moment).items()
        )
        if subjects:
            groups.insert(0, ("The damage", {_Subject(key): words for key, words in subjects.items()}))
        self._offers = dict(self._more())
        for title, offers in groups:
            self._offers |= {GroupHeading(title): title.upper(), **offers}
        if value != self._formula:
            joiner, clauses = split_clauses(value)
            if any(_spaceless(offer) == _spaceless(value) for offer in self._offers if value):
                clauses = [value]
            is_same_shape = len(clauses or [""]) == len(self._clauses)
            self._formula, self._clauses = value, clauses or [""]
            self._joiner = joiner if clauses[1:] else self._usual_joiner
            if not is_same_shape:
                self._build_rows()
        for field in self._fields:
            field.refresh()
        self.refusal = next((row.refusal for row in self.rows if row.refusal), "")
        self._add.setVisible(bool(self._clauses[-1]))

    def _items(self, index: int) -> Mapping[Any, str]:
        return {"": "choose…" if self._clauses[1:] else self._unset, **self._offers}

    def _build_rows(self) -> None:
        clear_layout(self._layout)
        draft, self._fields, self.rows = self.option.draft, [], []
        self._add = button("+", self._add_clause, "step", "Add another clause")
        self._add.setAccessibleName(f"{self._name}: add a clause")
        for index in range(len(self._clauses)):
            name = f"{self._name}, clause {index + 1}" if index else self._name
            clause = Option(draft, partial(self._clause, index), partial(self._set_clause, index))
            row = ClauseField(name, clause, partial(self._items, index), self.option.path)
            self.rows.append(row)
            self._fields.append(row)
            line = hbox(Stretch(row), gap=6)
            if index:
                joiner = Option(draft, lambda: self._joiner, self._set_joiner)
                joins = ChoiceField(f"{name}: joined by", joiner, {"and": "and", "or": "or"})
                joins.setFixedWidth(72)
                self._fields.append(joins)
                line.insertWidget(0, joins, 0, _TOP)
            if self._clauses[1:]:
                remove = button("×", partial(self._remove_clause, index), "step", "Remove this clause")
                remove.setAccessibleName(f"{name}: remove")
                line.addWidget(remove, 0, _TOP)
            if index == len(self._clauses) - 1:
                line.addWidget(self._add, 0, _TOP)
            self._layout.addWidget(container(line))

    def _clause(self, index: int) -> str:
        return self._clauses[index]

    def _save(self) -> None:
        self.option.put(join_clauses(self._joiner, self._clauses))
        self._formula = self.option.get()

    def _set_clause(self, index: int, clause: str) -> None:
        self._clauses[index] = clause
        self._save()

    def _set_joiner(self, joiner: str) -> None:
        self._joiner = joiner
        self._save()

    def _add_clause(self) -> None:
        self._clauses.append("")
        self._build_rows()
        self.refresh()
        self.rows[-1].setFocus()

    def _remove_clause(self, index: int) -> None:
        del self._clauses[index]
        self._build_rows()
        with self.option.draft.edit():
            self._save()
        self.rows[0].setFocus()
