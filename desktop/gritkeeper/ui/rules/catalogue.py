"""A ruleset's conditions: the list, and adding, changing and removing them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.default_rules import default_conditions
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.ui.forms.dialog import ask
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.rules.campaign_page import Attempt
from gritkeeper.ui.widgets.basic import button, hbox, label, vbox
from gritkeeper.ui.widgets.text_table import Items, TextTable
from gritkeeper.ui.widgets.theme import STRONG, font

_HEADERS, _WIDTHS = ("Name", "Tick", "Reminder", "Ends"), (120, 225, 360)


def _cells(kind: ConditionKind) -> tuple[str, ...]:
    tick = str(DamagePart(amount=kind.tick, type=kind.type)) if kind.tick else ""
    if not tick and (kind.type or kind.tick is not None):
        tick = f"{kind.type or 'untyped'}, as entered"
    ends = f"after {pluralize(kind.turns, 'turn')}" if kind.turns else kind.ends or "when cleared"
    name = kind.name if kind.shown else f"{kind.name} (secret)"
    return name, ", ".join(filter(None, (tick, "stacks" * kind.stacks))), kind.effect, ends


class Catalogue(QWidget):
    def __init__(self, campaign: Campaign, ruleset: str, attempt: Attempt) -> None:
        super().__init__()
        self._campaign, self._ruleset = campaign, ruleset
        self.model = Items(_HEADERS, _cells)
        self.view = view = TextTable(self.model, "Conditions", dict(enumerate(_WIDTHS)))
        view.setMinimumHeight(220)
        view.activated.connect(lambda index: self._ask(index.row()))
        self.add = button("Add…", partial(self._ask, None))
        self.edit = button("Edit…", lambda: self._ask(view.currentIndex().row()))
        self.remove = button("Remove", partial(attempt, self._remove))
        usual = partial(self._save, "the default conditions", default_conditions(ruleset))
        self.restore = button("Restore the defaults", partial(attempt, usual))
        title = label("Conditions", face=font(16, STRONG))
        self.setLayout(vbox(hbox(title, None, self.add, self.edit, self.remove, self.restore), view))
        self.refresh()

    def refresh(self) -> None:
        kinds, row = self._campaign.rules.conditions[self._ruleset], self.view.currentIndex().row()
        if kinds != self.model.items:
            self.model.fill(kinds)
            self.view.setCurrentIndex(self.model.index(min(max(0, row), len(kinds) - 1), 0))
        for each in (self.edit, self.remove):
            each.setEnabled(bool(kinds))

    def _save(self, what: str, kinds: Sequence[object]) -> None:
        self._campaign.rulebook.revise(what, conditions={**self._campaign.rules.conditions, self._ruleset: kinds})

    def _remove(self) -> None:
        kinds = list(self.model.items)
        gone = kinds.pop(self.view.currentIndex().row())
        self._save(f"remove {gone.name}", kinds)

    def _ask(self, row: int | None) -> None:
        """For a new one, if there is no row."""
        kinds = self.model.items
        at = len(kinds) if row is None else row

        def then(kind: ConditionKind) -> None:
            if any(other.name.lower() == kind.name.lower() for other in (*kinds[:at], *kinds[at + 1 :])):
                raise Refusal(f"The catalogue already has {kind.name}.", "name")
            if row is not None and kind.name != kinds[row].name and kind.rule == kinds[row].rule == "":
                usual = (each["name"] for each in default_conditions(self._ruleset))
                kind = copy_with(kind, rule=next((name for name in usual if name == kinds[row].name), ""))
            self._save(f"{'add' if row is None else 'change'} {kind.name}", [*kinds[:at], kind, *kinds[at + 1 :]])
            self.view.setCurrentIndex(self.model.index(at, 0))

        title, start = ("New condition", {}) if row is None else (kinds[row].name, kinds[row].model_dump(mode="json"))
        ask(
            self,
            title,
            ConditionKind,
            start,
            then,
            "Save",
            Vocabulary(self._campaign.encounter, self._campaign.rulesets[self._ruleset]),
        )
