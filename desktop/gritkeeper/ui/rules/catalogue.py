"""The table of a ruleset's conditions, in which the GM adds, edits and removes them."""

from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.default_rules import default_conditions
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.names import join_nonempty, pluralize
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.domain.values import FormField, Refusal, copy_with
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.editors import Editor, editor_for, modifiers_line
from gritkeeper.ui.forms.effect_fields import add_effect_button
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.rules.campaign_page import Attempt
from gritkeeper.ui.widgets.condition_chip import ChipStyle, draw_condition_chip
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.item_models import SELECTED, Index
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import hbox, vbox
from gritkeeper.ui.widgets.painting import ANTIALIASING, ViewItemOption
from gritkeeper.ui.widgets.text_table import ItemTableModel, TextTable
from gritkeeper.ui.widgets.theme import COLOUR, STRONG, font

_ROW_HEIGHT, _MAX_ROWS_IN_VIEW = 34, 12


def _cells(kind: ConditionKind) -> tuple[str, ...]:
    tick = str(DamagePart(amount=kind.tick, type=kind.type)) if kind.tick else ""
    if not tick and (kind.type or kind.tick is not None):
        tick = f"{kind.type or 'untyped'}, as entered"
    ends = f"after {pluralize(kind.turns, 'turn')}" if kind.turns else kind.ends or "when cleared"
    name = kind.name if kind.shown else f"{kind.name} (secret)"
    stacks = "stacks" if kind.stacks else ""
    return name, ", ".join(filter(None, (tick, stacks))), join_nonempty(" · ", kind.details, kind.effect), ends


class _ChipDelegate(QStyledItemDelegate):
    """Paints a condition's name as the chip that it is in a fight."""

    def __init__(self, model: ItemTableModel[ConditionKind], parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: ViewItemOption, index: Index) -> None:
        kind, rect = self._model.items[index.row()], option.rect
        painter.fillRect(rect, COLOUR["selected" if option.state & SELECTED else "ground"])
        painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), COLOUR["line"])
        painter.setRenderHint(ANTIALIASING)
        look: ChipStyle = "tick" if kind.tick is not None or kind.type else "reminder"
        left, middle = rect.left() + 9, rect.center().y()
        draw_condition_chip(painter, left, middle, rect.right() - 4, index.data(), look, secret=not kind.shown)


class _KindForm(Form[ConditionKind]):
    def make_editor(self, model: type[BaseModel], name: str, form_field: FormField) -> Editor:
        if name != "details" or self.vocabulary is None:
            return super().make_editor(model, name, form_field)
        line = modifiers_line(self.vocabulary)
        add_effect_button(line, self.vocabulary, has_name=False)
        return editor_for(model.model_fields[name], form_field, self.vocabulary, line)


class Catalogue(QWidget):
    def __init__(self, campaign: Campaign, ruleset_id: str, attempt: Attempt) -> None:
        super().__init__()
        self._campaign, self._ruleset_id = campaign, ruleset_id
        self.model = ItemTableModel(("Name", "Tick", "What it does", "Ends"), _cells)
        self.view = view = TextTable(self.model, "Conditions", {0: 160, 1: 150, 3: 170}, _ROW_HEIGHT)
        view.setItemDelegateForColumn(0, _ChipDelegate(self.model, view))
        view.activated.connect(lambda index: self._open_editor(index.row()))
        self.add = button("Add…", partial(self._open_editor, None))
        self.edit = button("Edit…", lambda: self._open_editor(view.currentIndex().row()))
        self.remove = button("Remove", partial(attempt, self._remove))
        restore_defaults = partial(
            self._save, "the default conditions", default_conditions(ruleset_id, campaign.rules.games)
        )
        self.restore = button("Restore the defaults", partial(attempt, restore_defaults))
        title = label("Conditions", face=font(16, STRONG))
        self.setLayout(vbox(hbox(title, None, self.add, self.edit, self.remove, self.restore), view))
        self.refresh()

    def refresh(self) -> None:
        kinds, row = self._campaign.rules.conditions[self._ruleset_id], self.view.currentIndex().row()
        if kinds != self.model.items:
            self.model.fill(kinds)
            self.view.setMinimumHeight(_ROW_HEIGHT * (max(4, min(_MAX_ROWS_IN_VIEW, len(kinds))) + 1) + 6)
            self.view.setCurrentIndex(self.model.index(min(max(0, row), len(kinds) - 1), 0))
        self.edit.setEnabled(bool(kinds))
        self.remove.setEnabled(bool(kinds))

    def _save(self, undo_label: str, kinds: Sequence[object]) -> None:
        conditions = {**self._campaign.rules.conditions, self._ruleset_id: kinds}
        self._campaign.rulebook.revise(undo_label, conditions=conditions)

    def _remove(self) -> None:
        kinds = list(self.model.items)
        removed = kinds.pop(self.view.currentIndex().row())
        self._save(f"remove {removed.name}", kinds)

    def _open_editor(self, row: int | None) -> None:
        kinds = self.model.items
        index, old = (len(kinds), None) if row is None else (row, kinds[row])
        before, after = kinds[:index], kinds[index + 1 :]

        def save(kind: ConditionKind) -> None:
            if any(other.name.lower() == kind.name.lower() for other in (*before, *after)):
                raise Refusal(f"The catalogue already has {kind.name}.", "name")
            default_names = [
                default["name"] for default in default_conditions(self._ruleset_id, self._campaign.rules.games)
            ]
            if old and old.name in default_names and kind.name != old.name and kind.rule == old.rule == "":
                kind = copy_with(kind, rule=old.name)  # so that the game's rules still recognise it when renamed
            self._save(f"{'change' if old else 'add'} {kind.name}", [*before, kind, *after])
            self.view.setCurrentIndex(self.model.index(index, 0))

        title, values = (old.name, old.model_dump(mode="json")) if old else ("New condition", {})
        vocabulary = Vocabulary(self._campaign.encounter, self._campaign.rulesets[self._ruleset_id])
        FormDialog(self, title, _KindForm(ConditionKind, values, vocabulary), save, "Save").open()
