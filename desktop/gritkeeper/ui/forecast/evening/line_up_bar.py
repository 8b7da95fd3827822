"""The row of buttons in which the GM lines up the encounters, and chooses the rests between them."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialogButtonBox, QMenu, QPushButton, QWidget

from gritkeeper.domain.values import Value
from gritkeeper.forecast.evening.plan import END_CONDITIONS, MAX_ENCOUNTERS, RESTORE_FULLY, USE_REMEDIES, Recovery
from gritkeeper.forecast.evening.recovery_forms import RecoveryForm
from gritkeeper.ui.forecast.evening.line_up import LineUp
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.form import Form, set_tab_order
from gritkeeper.ui.widgets.controls import MenuButton, add_checkable, button, button_text
from gritkeeper.ui.widgets.labels import set_style_property, tooltip
from gritkeeper.ui.widgets.layouts import WrappingRow, vbox
from gritkeeper.ui.widgets.theme import metrics

_NO_REST = "No rest"
_MAX_NAME_WIDTH, _MAX_RESTS_WIDTH = 180, 170


class LineUpBar(QWidget):
    """Has a button for every possible place, and hides those that are unused. So the focus survives each change."""

    changed = Signal()

    def __init__(
        self, line_up: LineUp, choices: Callable[[], Mapping[int, str]], forms: Callable[[], list[RecoveryForm]]
    ) -> None:
        """`choices` gives the names of the encounters to offer, by id, and `forms` the rests."""
        super().__init__()
        self._line_up, self._choices, self._forms = line_up, choices, forms
        places = range(MAX_ENCOUNTERS)
        tip = "Move, repeat, replace or remove this encounter"
        self.encounters = [MenuButton(partial(self._list_edits, index), tip, "title") for index in places]
        self.rests = {index: MenuButton(partial(self._list_recoveries, index), "") for index in places[1:]}
        self.add_button = MenuButton(self._list_additions, f"An evening has up to {MAX_ENCOUNTERS} encounters")
        self.add_button.setText("+ Add encounter")
        buttons: list[QPushButton] = [self.encounters[0]]
        buttons += [each for index in places[1:] for each in (self.rests[index], self.encounters[index])]
        buttons.append(self.add_button)
        self._row = WrappingRow(self, buttons, gap=5)
        self.setLayout(vbox(self._row))
        set_tab_order(buttons)

    def refresh(self) -> None:
        entries = self._line_up.entries
        for index, encounter in enumerate(self.encounters):
            encounter.setVisible(index < len(entries))
            if index:
                self.rests[index].setVisible(index < len(entries))
        for index, entry in enumerate(entries):
            self.encounters[index].setText(f"{index + 1}. {button_text(entry.name, _MAX_NAME_WIDTH)}")
            self.encounters[index].setAccessibleName(f"Fight {index + 1}: {entry.name}")
            if index:
                self._show_recoveries(self.rests[index], index, entry.recoveries)
        self.add_button.setEnabled(not self._line_up.is_full)
        self._row.arrange()

    def _show_recoveries(self, rests: MenuButton, index: int, recoveries: tuple[Recovery, ...]) -> None:
        recoveries = tuple(recovery for recovery in recoveries if recovery != USE_REMEDIES)
        labels = [recovery.label for recovery in recoveries] or [_NO_REST]
        text = " + ".join(labels)
        if metrics().horizontalAdvance(text) > _MAX_RESTS_WIDTH:
            text = " + ".join(label.partition(":")[0] for label in labels)
        rests.setText(button_text(text, _MAX_RESTS_WIDTH))
        rests.setAccessibleName(f"Before fight {index + 1}: {'; '.join(labels)}")
        rests.setToolTip(tooltip("\n".join(labels) if recoveries else "Choose what happens between these two fights"))
        set_style_property(rests, "set", bool(recoveries))

    def _edit(self, change: Callable[..., None], *arguments: object) -> Callable[[], None]:
        def edit() -> None:
            change(*arguments)
            self.changed.emit()

        return edit

    def _list_additions(self, menu: QMenu) -> None:
        for id_, name in self._choices().items():
            menu.addAction(button_text(name), self._edit(self._line_up.insert, len(self._line_up.entries), id_))

    def _list_edits(self, index: int, menu: QMenu) -> None:
        line_up, entries = self._line_up, self._line_up.entries
        for text, other in (("Move earlier", index - 1), ("Move later", index + 1)):
            menu.addAction(text, self._edit(line_up.swap, index, other)).setEnabled(0 <= other < len(entries))
        repeat = self._edit(line_up.insert, index + 1, entries[index].id)
        menu.addAction("Repeat", repeat).setEnabled(not line_up.is_full)
        menu.addAction("Remove", self._edit(line_up.remove, index)).setEnabled(len(entries) > 1)
        menu.addAction("Clear the evening", self._edit(line_up.clear)).setEnabled(line_up.is_changed)
        menu.addSeparator()
        for id_, name in self._choices().items():
            add_checkable(menu, button_text(name), self._edit(line_up.replace, index, id_), id_ == entries[index].id)

    def _list_recoveries(self, index: int, menu: QMenu) -> None:
        line_up, chosen = self._line_up, self._line_up.entries[index].recoveries
        no_rest = (USE_REMEDIES,) if USE_REMEDIES in chosen else ()
        add_checkable(menu, _NO_REST, self._edit(line_up.set_recoveries, index, no_rest), chosen == no_rest)
        menu.addSeparator()
        for form in self._forms():
            same = next(filter(form.has_made, chosen), None)
            if form.has_fields:
                text = button_text(same.label if same else form.label) + "…"
                add_checkable(menu, text, partial(self._ask_for_inputs, index, form, same), bool(same))
            else:
                self._add_switch(menu, index, same or form.recovery(form.model()))
        for recovery in (USE_REMEDIES, END_CONDITIONS, RESTORE_FULLY):
            self._add_switch(menu, index, recovery)
        if len(line_up.entries) > 2:
            menu.addSeparator()
            menu.addAction("Do the same between all the fights", self._edit(self._use_everywhere, chosen))

    def _add_switch(self, menu: QMenu, index: int, recovery: Recovery) -> None:
        is_chosen = recovery in self._line_up.entries[index].recoveries
        old, new = (recovery, None) if is_chosen else (None, recovery)
        add_checkable(menu, button_text(recovery.label), self._edit(self._exchange, index, old, new), is_chosen)

    def _use_everywhere(self, recoveries: tuple[Recovery, ...]) -> None:
        for index in range(1, len(self._line_up.entries)):
            self._line_up.set_recoveries(index, recoveries)

    def _exchange(self, index: int, old: Recovery | None, new: Recovery | None) -> None:
        """Put the new recovery in the place of the old one, or else last."""
        chosen = self._line_up.entries[index].recoveries
        exchanged = [new if each == old else each for each in chosen] if old else [*chosen, new]
        self._line_up.set_recoveries(index, tuple(each for each in exchanged if each))

    def _ask_for_inputs(self, index: int, form: RecoveryForm, chosen: Recovery | None) -> None:
        def choose(values: Value) -> None:
            self._edit(self._exchange, index, chosen, form.recovery(values))()

        def remove() -> None:
            dialog.reject()
            self._edit(self._exchange, index, chosen, None)()

        title = f"{form.label}, before fight {index + 1}"
        dialog = FormDialog(self, title, Form(form.model, form.initial_values(chosen)), choose, "Choose", 520)
        if chosen:
            dialog.buttons.addButton(button("Remove", remove), QDialogButtonBox.ButtonRole.ResetRole)
        dialog.open()
