"""Finds who is to join a fight: from the bestiary, or typed in one line."""

import re
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QContextMenuEvent, QIntValidator, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit

from gritkeeper.campaign.bestiary.search import Search
from gritkeeper.campaign.bestiary.statblocks import to_record
from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import MAX_COMBATANTS, Placement
from gritkeeper.domain.names import base_name
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.campaign_rules import closest_type
from gritkeeper.domain.statblock import Origin, Statblock
from gritkeeper.domain.values import MAX_NAME_LENGTH, copy_with, form_field_of
from gritkeeper.exchange.importer.damage_types import damage_types_in
from gritkeeper.exchange.importer.typed_line import parse_typed_line
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.storage.rows import StatblockSummary
from gritkeeper.ui.board.table.drag_drop import drag
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.widgets.basic import (
    action_button,
    button,
    hbox,
    label,
    literal,
    passing_menu,
    restyle,
    shrinkable,
    tooltip,
    vbox,
)
from gritkeeper.ui.widgets.statblock_search import SearchField, card_lines
from gritkeeper.ui.widgets.theme import STRONG, font
from gritkeeper.ui.widgets.two_line_list import TwoLineList

_COUNT = re.compile(r"\s*(?:([0-9]{1,6})\s*[x×]?\s+(?P<after>.*)|(?P<before>.*?)\s+[x×]\s*([0-9]{1,6})\s*)")
_TYPED = 0  # the key of a card that is no statblock yet
_A_CROWD = 6


def _number_field(name: str, blank: str, most: int) -> QLineEdit:
    field = QLineEdit()
    field.setAccessibleName(name)
    field.setPlaceholderText(blank)
    field.setValidator(QIntValidator(0, most, field))
    field.setFixedWidth(52)
    return field


def _number(field: QLineEdit) -> int:
    return int(field.text()) if field.text().isdecimal() else 0


class Picker(QFrame):
    chosen = Signal(object)  # Recruits

    def __init__(
        self,
        campaign: Campaign,
        encounter: Callable[[], Encounter],
        in_full: QAction,
        close: Callable[[], object] | None = None,
    ) -> None:
        super().__init__()
        self.setObjectName("right_pane")
        self._campaign, self._encounter, self._close = campaign, encounter, close
        self._search, self._stale, self._counted = Search((), campaign.rulesets), True, False
        self._is_a_crowd = False
        self._typed: Statblock | None = None
        self.cards: TwoLineList[StatblockSummary] = TwoLineList("Bestiary", lambda card: card_lines(card, campaign))
        self.cards.setDragEnabled(True)
        self.field = SearchField(self.cards, "")
        self.message = shrinkable(label("", "muted", font(12)))
        self.count, self.arrives = (
            _number_field("How many", "1", MAX_COMBATANTS),
            _number_field("Arrives in round", "now", 99),
        )
        self.grouped, self.hidden, self.ally = QCheckBox("Group"), QCheckBox("Hidden"), QCheckBox("Ally")
        self.grouped.setToolTip(tooltip("One row and one turn, each with its own pools"))
        self.alias = QLineEdit(placeholderText="Alias, if the players know it by one", maxLength=MAX_NAME_LENGTH)
        self.alias.setAccessibleName("Alias")
        self.add = button("Add", self._choose, "primary")
        title = hbox(label("Add to the fight", face=font(16, STRONG)), None)
        if close:
            title.addWidget(button("Close", close, "link", "Esc"))
        numbers = hbox(label("How many", "muted"), self.count, None, label("In round", "muted"), self.arrives)
        ticks = hbox(self.grouped, self.hidden, self.ally, None, gap=14)
        foot = hbox(self.add, action_button(in_full, "New…"))
        foot.setStretchFactor(self.add, 1)
        parts = (title, self.field, self.message, self.cards, numbers, ticks, self.alias, foot)
        self.setLayout(vbox(*parts, gap=9, margins=(14, 12)))
        self.field.textChanged.connect(self.refresh)
        self.count.textChanged.connect(self._recounted)
        self.cards.selectionModel().selectionChanged.connect(self._name_the_choice)
        self.cards.doubleClicked.connect(self._choose)
        self.cards.dragged.connect(self._drag)
        subscribe(self, campaign.history.changed, self._follow)

    def begin(self) -> None:
        """Afresh: what was ticked for the last ones must not slip in with the next."""
        for box in (self.grouped, self.hidden, self.ally):
            box.setChecked(False)
        for field in (self.count, self.arrives, self.alias, self.field):
            field.clear()
        self.refresh()
        self.field.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        ruleset = self._campaign.rulesets[self._campaign.rules.ruleset]
        health = form_field_of(ruleset.stats_model.model_fields[ruleset.health_stat])
        self.field.setPlaceholderText(
            f"4 goblin, or Cultist, {ruleset.forms.example_health} {health.label if health else ''}"
        )
        self.refresh()

    def _follow(self, amended: CampaignChanged) -> None:
        self._stale |= bool(amended.keys)
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        if self._stale:
            bestiary = self._campaign.statblocks.bestiary.values()
            self._search, self._stale = Search(bestiary, self._campaign.rulesets, earlier=self._search), False
        counted = _COUNT.fullmatch(text := self.field.text())
        if counted or self._counted:
            self.count.setText(counted[1] or counted[4] if counted else "")
        self._counted = bool(counted)
        text = (counted["after"] or counted["before"] or "") if counted else text
        cards, said, ink = self._typed_in(text)
        if not (cards or said):
            cards = Search(self._missing_members(), self._campaign.rulesets).find(text) + self._search.find(text)
            name = text.strip(" ,")[:30] or "Cultist"
            health = self._campaign.rulesets[self._campaign.rules.ruleset].forms.example_health
            said = f"No match. To create one, type {name}, {health}."
            said = "Enter adds it, or drag it across." if cards else said
            if not cards and any(
                base_name(each.name).lower() == name.lower() for each in self._encounter().fight.profiles.values()
            ):
                said = f"For another {name} like the one in the fight, select it and use Duplicate."
        self.message.setText(said)
        restyle(self.message, "tint", ink)
        self.cards.rows.fill(cards)
        self.cards.choose([0] * bool(cards))
        self._name_the_choice()

    def _missing_members(self) -> list[StatblockSummary]:
        """One who is absent or dead cannot be in a fight before it begins, but can turn up late."""
        fight, party = self._encounter().fight, self._campaign.party
        here = {origin.key for origin in fight.origins.values()}
        missing = [key for key in (party.present if fight.is_prepared else party.fight.lineup) if key not in here]
        cards = self._campaign.statblocks.party if missing else {}
        return [cards[key]._replace(role="Party") for key in missing]

    def _typed_in(self, text: str) -> tuple[list[StatblockSummary], str, str]:
        profiles, rulesets = self._encounter().fight.profiles, self._campaign.rulesets
        game = rulesets[profiles[max(profiles)].ruleset if profiles else self._campaign.rules.ruleset]
        known = self._encounter().damage_types(game)
        try:
            adopted = parse_typed_line(text, game, known)
        except Unreadable as error:
            return [], str(error), "harm"
        if adopted is None:
            return [], "", "muted"
        for word in (word for word in damage_types_in(adopted.statblock) if word not in known):
            way = f"Did you mean {likely}?" if (likely := closest_type(word, known)) else "Add it on the Rules screen."
            return [], f"“{word}” is not a known damage type. {way}", "harm"
        self._typed, guessed = adopted.statblock, "; ".join(adopted.guesses)
        attacks = "".join(f" {each.name}: {each.formula}." for each in self._typed.profile.attacks)
        said = f"New, for this fight only.{attacks}" + f" Guessed: {guessed}." * bool(guessed)
        return [to_record(_TYPED, self._typed, rulesets).summary], said, "guard"

    def _recounted(self) -> None:
        if self._is_a_crowd != (is_a_crowd := _number(self.count) >= _A_CROWD):
            self._is_a_crowd = is_a_crowd
            self.grouped.setChecked(is_a_crowd)
        self._name_the_choice()

    def _name_the_choice(self) -> None:
        cards, count = self.cards.chosen(), _number(self.count)
        self.add.setEnabled(bool(cards))
        self.add.setText(literal(f"Add {f'{count} × ' * (count > 1)}{cards[0].name}", 170) if cards else "Add")

    def _placing(self) -> Placement:
        return Placement(hidden=self.hidden.isChecked(), alias=self.alias.text().strip(), arrives=_number(self.arrives))

    def choices(self) -> JsonObject:
        """Return what has been set here, as the starting values of the full form for a newcomer."""
        placing = self._placing().model_dump(exclude_defaults=True)
        crowd = {"count": min(MAX_COMBATANTS, max(1, _number(self.count))), "grouped": self.grouped.isChecked()}
        return placing | crowd | ({"side": "ally"} if self.ally.isChecked() else {})

    def recruits(self) -> NewCombatants | None:
        if not (cards := self.cards.chosen()) or (self.count.text() and not _number(self.count)):
            return None
        key = cards[0].key
        statblock = self._typed if key == _TYPED and self._typed else self._campaign.statblocks.read([key]).get(key)
        if statblock is None:
            return None
        return NewCombatants(
            copy_with(statblock.profile, side=Side.ALLY)
            if self.ally.isChecked() and not statblock.in_party
            else statblock.profile,
            min(MAX_COMBATANTS + 1, max(1, _number(self.count))),
            None if key == _TYPED else Origin.of(key, statblock),
            self._placing(),
            self.grouped.isChecked(),
        )

    def _choose(self) -> None:
        if recruits := self.recruits():
            self.chosen.emit(recruits)

    def _drag(self) -> None:
        if recruits := self.recruits():
            drag(self, recruits, recruits.caption)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.add.isEnabled():
            menu = passing_menu(self)
            menu.addAction(self.add.text(), self._choose)
            menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        elif event.key() == Qt.Key.Key_Escape:
            self._close() if self._close else self.begin()
        else:
            super().keyPressEvent(event)
