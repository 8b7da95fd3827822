"""The pane that adds combatants to a fight. The GM searches the bestiary, or types a new creature in one line."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QContextMenuEvent, QIntValidator, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QWidget

from gritkeeper.campaign.bestiary.search import Search, SearchIndex
from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.campaign.statblock_records import to_record
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import MAX_COMBATANTS, Placement
from gritkeeper.domain.names import base_name
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import closest_type
from gritkeeper.domain.statblock import Origin, Statblock
from gritkeeper.domain.values import MAX_NAME_LENGTH, copy_with, form_field_of
from gritkeeper.exchange.importer.convert import Converted, health_label
from gritkeeper.exchange.importer.damage_types import damage_types_in
from gritkeeper.exchange.importer.typed_line import parse_typed_line
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.storage.values import StatblockSummary
from gritkeeper.ui.board.table.drag_drop import start_drag
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.widgets.controls import action_button, button, button_text, temporary_menu
from gritkeeper.ui.widgets.labels import label, set_style_property, shrinkable, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, hbox, vbox
from gritkeeper.ui.widgets.statblock_search import SearchField, card_lines
from gritkeeper.ui.widgets.theme import STRONG, font
from gritkeeper.ui.widgets.two_line_list import TwoLineList

_COUNT_FIRST = re.compile(r"\s*(?P<count>[0-9]{1,6})\s*[x×]?\s+(?P<rest>.*)")  # "4 goblin", "4x goblin"
_COUNT_LAST = re.compile(r"\s*(?P<rest>.*?)\s+[x×]\s*(?P<count>[0-9]{1,6})\s*")  # "goblin x4"
_STAT_IN_NAME = re.compile(r"\d.*[^\W\d]|[:/|(]|^\w{2}$")  # "Thug: AC 12", "Imp 4 Armor", or the HP of "6 HP, …"
_TYPED_KEY = 0  # stands for the typed creature, which is not in the bestiary
_MIN_COUNT_TO_GROUP = 6


def _number_field(name: str, placeholder: str, maximum: int) -> QLineEdit:
    field = QLineEdit(placeholderText=placeholder)
    field.setAccessibleName(name)
    field.setValidator(QIntValidator(0, maximum, field))
    field.setFixedWidth(52)
    field.setProperty("look", "small")
    return field


def _number_in(field: QLineEdit) -> int:
    return int(field.text()) if field.text().isdecimal() else 0


class Picker(QFrame):
    chosen = Signal(object)  # NewCombatants
    current_changed = Signal()

    def __init__(
        self,
        campaign: Campaign,
        get_encounter: Callable[[], Encounter],
        actions: Mapping[str, QAction],
        on_close: Callable[[], object] | None = None,
        under_results: QWidget | None = None,
    ) -> None:
        super().__init__()
        self.setObjectName("right_pane")
        self._campaign, self._get_encounter, self._on_close = campaign, get_encounter, on_close
        self._find: Callable[[str], list[StatblockSummary]] | None = None
        self._text_had_count = self._count_was_large = False
        self._typed: Converted | None = None
        self._search_message = "", "muted"  # its text and its colour
        self.results: TwoLineList[StatblockSummary] = TwoLineList("Bestiary", lambda row: card_lines(row, campaign))
        self.results.setDragEnabled(True)
        self.field = SearchField(self.results, "")
        self.message = shrinkable(label("", "muted", font(12)))
        self.count = _number_field("How many", "1", MAX_COMBATANTS)
        self.arrives = _number_field("Arrives in round", "now", 99)
        self.grouped, self.hidden, self.ally = QCheckBox("Group"), QCheckBox("Hidden"), QCheckBox("Ally")
        self.grouped.setToolTip(tooltip("One row and one turn, each with its own pools"))
        self.alias = QLineEdit(placeholderText="Alias, if the players know it by one", maxLength=MAX_NAME_LENGTH)
        self.alias.setAccessibleName("Alias")
        self.alias.setProperty("look", "small")
        self.add_button = button("Add", self._choose, "primary")
        title = hbox(label("Add to the fight", face=font(16, STRONG)), None)
        if on_close:
            title.addWidget(button("Close", on_close, "link", "Esc"))
        numbers = hbox(label("How many", "muted"), self.count, None, label("In round", "muted"), self.arrives)
        checkboxes = hbox(self.grouped, self.hidden, self.ally, None, gap=14)
        buttons = hbox(Stretch(self.add_button), action_button(actions["add"], "New…"))
        title.insertWidget(2, action_button(actions["paste"], "Paste…", "link"))
        self.message_row = hbox(Stretch(self.message))
        parts = (
            title,
            self.field,
            self.message_row,
            Stretch(self.results, 5),
            numbers,
            checkboxes,
            self.alias,
            buttons,
        )
        self.setLayout(layout := vbox(*parts, gap=7, margins=(12, 10)))
        if under_results:
            layout.insertWidget(layout.indexOf(self.results) + 1, under_results, 6)
        self.field.textChanged.connect(self.refresh)
        self.count.textChanged.connect(self._on_count_changed)
        self.results.selectionModel().selectionChanged.connect(self._update_add_button)
        self.results.doubleClicked.connect(self._choose)
        self.results.dragged.connect(self._drag)
        subscribe(self, campaign.history.changed, self._on_campaign_changed)

    def reset(self) -> None:
        """Clear every field, so that the settings for the last combatants do not apply to the next."""
        for box in (self.grouped, self.hidden, self.ally):
            box.setChecked(False)
        for field in (self.count, self.arrives, self.alias, self.field):
            field.clear()
        self.refresh()
        self.field.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _typed_ruleset(self) -> AnyRuleset:
        """Return the ruleset of a creature that is typed: the newest combatant's, or else the campaign's."""
        profiles = self._get_encounter().fight.profiles
        return self._campaign.rulesets[profiles[max(profiles)].ruleset if profiles else self._campaign.rules.ruleset]

    def _update_placeholder(self) -> None:
        ruleset = self._typed_ruleset()
        health = form_field_of(ruleset.stats_model.model_fields[ruleset.health_stat]) if ruleset.health_stat else None
        example = f", or Cultist, {ruleset.forms.example_health} {health.label}" if health else ""
        self.field.setPlaceholderText(f"4 goblin{example}")

    def _on_campaign_changed(self, change: CampaignChanged) -> None:
        self._find = None
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        rulesets, text = self._campaign.rulesets, self.field.text()
        # One step of the GM's may refresh the list several times.
        self._find = self._find or lru_cache(1)(Search(self._campaign.statblocks.index, rulesets).find)
        if match := _COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text):
            self.count.setText(match["count"])
            text = match["rest"]
        elif self._text_had_count:
            self.count.setText("")
        self._text_had_count = bool(match)
        results, message, colour = self._parse_new_creature(text)
        if not message:
            results = Search(SearchIndex.of(self._missing_party_members()), rulesets).find(text)
            results += self._find(text)
            message = "Enter adds it, or drag it across." if results else self._no_match_message(text)
        self._search_message = message, colour
        self._update_placeholder()
        self.results.rows.fill(results)
        self.results.select([0] if results else [])
        self._update_add_button()

    def _no_match_message(self, text: str) -> str:
        name, profiles = text.strip(" ,")[:30] or "Cultist", self._get_encounter().fight.profiles.values()
        if any(base_name(profile.name).lower() == name.lower() for profile in profiles):
            return f"For another {name} like the one in the fight, select it and use Duplicate."
        if not (ruleset := self._typed_ruleset()).health_stat:
            return "No match. To create one, click New…"
        return f"No match. To create one, type {name}, {ruleset.forms.example_health}."

    def _missing_party_members(self) -> list[StatblockSummary]:
        """Return the members who can join. One who is absent or dead can join only after the fight has begun."""
        fight, party = self._get_encounter().fight, self._campaign.party
        in_fight = {origin.key for origin in fight.origins.values()}
        missing = [key for key in (party.present if fight.is_prepared else party.fight.lineup) if key not in in_fight]
        summaries = self._campaign.statblocks.party if missing else {}
        return [summaries[key]._replace(role="Party") for key in missing]

    def _parse_new_creature(self, text: str) -> tuple[list[StatblockSummary], str, str]:
        """Return the rows to list, a message, and its colour. The message is empty if the text is only a name."""
        encounter, rulesets, ruleset = self._get_encounter(), self._campaign.rulesets, self._typed_ruleset()
        known_types = encounter.damage_types(ruleset)
        try:
            parsed = parse_typed_line(text, ruleset, known_types)
        except Unreadable as error:
            return [], str(error), "harm"
        if parsed is None:
            return [], "", "muted"
        if unknown := [word for word in damage_types_in(parsed.statblock) if word not in known_types]:
            likely = closest_type(unknown[0], known_types)
            advice = f"Did you mean {likely}?" if likely else "Add it on the Rules screen."
            return [], f"“{unknown[0]}” is not a known damage type. {advice}", "harm"
        self._typed = parsed
        attacks = "".join(f" {attack.name}: {attack.formula}." for attack in parsed.statblock.profile.attacks)
        guesses = f" Guessed: {'; '.join(parsed.guesses)}." if parsed.guesses else ""
        summary = to_record(_TYPED_KEY, parsed.statblock, rulesets).summary
        rolls = f" Each rolls {parsed.health_dice} {health_label(ruleset)}." if parsed.health_dice else ""
        return [summary], f"New, for this fight only.{rolls}{attacks}{guesses}", "guard"

    def can_create(self, text: str) -> bool:
        """Return whether the text is a whole new creature, as it would be typed here."""
        match = _COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text)
        rows, _, _ = self._parse_new_creature(match["rest"] if match else text)
        self.refresh()  # parsing has replaced the creature that was typed before
        return bool(rows) and not _STAT_IN_NAME.search(rows[0].name)

    def _on_count_changed(self) -> None:
        is_large = _number_in(self.count) >= _MIN_COUNT_TO_GROUP
        if is_large != self._count_was_large:
            self._count_was_large = is_large
            self.grouped.setChecked(is_large)
        self._update_add_button()

    def _how_many(self) -> int:
        return _number_in(self.count) if self.count.text() else 1

    def _update_add_button(self) -> None:
        selected, count = self.results.selected_items(), self._how_many()
        message, colour = self._search_message if count else ("“How many” must be 1 or more.", "harm")
        self.message.setText(message)
        set_style_property(self.message, "tint", colour)
        prefix = f"Add {count} ×" if count > 1 else "Add"
        self.add_button.setEnabled(bool(selected and count))
        self.add_button.setText(button_text(f"{prefix} {selected[0].name}", 170) if selected else "Add")
        self.current_changed.emit()

    def _placement(self) -> Placement:
        alias = self.alias.text().strip()
        return Placement(hidden=self.hidden.isChecked(), alias=alias, arrives=_number_in(self.arrives))

    def form_preset(self) -> JsonObject:
        """Return what has been set here, as the starting values of the full form for a newcomer."""
        values = self._placement().model_dump(exclude_defaults=True)
        values |= {"count": min(MAX_COMBATANTS, max(1, _number_in(self.count))), "grouped": self.grouped.isChecked()}
        return values | {"side": "ally"} if self.ally.isChecked() else values

    def current(self) -> tuple[int | None, Statblock] | None:
        """Return the selected statblock after its key, which is None for a creature that was typed."""
        for summary in self.results.selected_items():
            if summary.key == _TYPED_KEY and self._typed:
                return None, self._typed.statblock
            return next(iter(self._campaign.statblocks.read([summary.key]).items()), None)
        return None

    def new_combatants(self) -> NewCombatants | None:
        current, count = self.current(), self._how_many()
        if not (current and count):
            return None
        key, statblock = current
        typed = self._typed if key is None else None
        is_ally = self.ally.isChecked() and not (statblock.in_party or statblock.profile.side.is_hazard)
        profile = copy_with(statblock.profile, side=Side.ALLY) if is_ally else statblock.profile
        origin = None if key is None else Origin.of(key, statblock)
        count = min(count, MAX_COMBATANTS + 1)  # one too many is enough for the command to refuse
        dice = typed.health_dice if typed else ""
        return NewCombatants(profile, count, origin, self._placement(), self.grouped.isChecked(), health_dice=dice)

    def _choose(self) -> None:
        if newcomers := self.new_combatants():
            self.chosen.emit(newcomers)

    def _drag(self) -> None:
        if newcomers := self.new_combatants():
            start_drag(self, newcomers, newcomers.caption)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.add_button.isEnabled():
            menu = temporary_menu(self)
            menu.addAction(self.add_button.text(), self._choose)
            menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        elif event.key() == Qt.Key.Key_Escape and self._on_close:
            self._on_close()
        elif event.key() == Qt.Key.Key_Escape:
            self.reset()
        else:
            super().keyPressEvent(event)
