"""What the GM is only trying. A forecast applies it to a copy of the fight and of the rules, and nothing stores it."""

from collections.abc import Mapping
from typing import NamedTuple

from gritkeeper.domain.commands.roster import three_way_merge
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.domain.values import Inputs, copy_with
from gritkeeper.forecast.dials.applying import derived_changes, tuned_request, under_rules, with_values
from gritkeeper.forecast.dials.dial import Dial, DialValues
from gritkeeper.forecast.dials.groups import dial_groups, dials_of, group_of
from gritkeeper.forecast.dials.rule_dials import rule_dials
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.rulesets import rulesets_under


class GameRules(NamedTuple):
    """The part of a campaign's rules that is about one game."""

    house: Inputs
    definition: Inputs | None
    conditions: tuple[ConditionKind, ...]

    @classmethod
    def of(cls, rules: CampaignRules, id_: str) -> "GameRules":
        house = rulesets_under(rules)[id_].house.model_dump(mode="json")
        return cls(house, rules.games.get(id_), rules.conditions.get(id_, ()))


class RuleEdit(NamedTuple):
    """A change to a game's rules that no dials can express, such as a new layer."""

    description: str
    saved: GameRules
    tried: GameRules

    def applied_to(self, rules: CampaignRules, id_: str) -> CampaignRules:
        """Any house rule that has been saved since stays, unless this changes it too."""
        house = three_way_merge(self.saved.house, self.tried.house, GameRules.of(rules, id_).house)
        games = rules.games | ({id_: self.tried.definition} if self.tried.definition else {})
        conditions = rules.conditions | {id_: self.tried.conditions}
        return copy_with(rules, house=rules.house | {id_: house}, games=games, conditions=conditions)


class Changes(NamedTuple):
    values: DialValues = {}  # their dials are those of the request that has the edits
    edits: Mapping[str, RuleEdit] = {}  # by game

    def __bool__(self) -> bool:
        return bool(self.values or self.edits)

    def with_edits(self, saved: ForecastRequest) -> ForecastRequest:
        rules = saved.rules
        for id_, edit in self.edits.items():
            rules = edit.applied_to(rules, id_)
        return under_rules(saved, rules)

    def applied_to(self, saved: ForecastRequest) -> ForecastRequest:
        """Return the request with all the changes, or raise one of `NOT_ALLOWED`."""
        return with_values(self.with_edits(saved), self.values)


class Tried:
    """The changes that are being tried, with their own undo and redo. Each method takes the request as it is saved."""

    def __init__(self) -> None:
        self.changes = Changes()
        self._undo_stack: list[Changes] = []
        self._redo_stack: list[Changes] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_stack)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo_stack)

    def try_values(self, saved: ForecastRequest, new_values: DialValues) -> None:
        """Try these values too. Raise one of `NOT_ALLOWED`, and change nothing, if the game does not allow them."""
        request, values = self.changes.with_edits(saved), self.changes.values | new_values
        with_values(request, values)  # only to validate
        for dial, value in new_values.items():
            # Forget a value that the dial would have anyway.
            others = {other: values[other] for other in values if other != dial}
            if derived_changes(request, others).get(dial, dial.value) == value and tuned_request(request, others):
                values = others
        self._push(self.changes._replace(values=values))

    def try_rules(self, saved: ForecastRequest, id_: str, rules: CampaignRules, description: str) -> None:
        """Try what `rules` has for one game, in place of all that was being tried of that game's rules."""
        values = {dial: value for dial, value in self.changes.values.items() if dial.members or dial.path[1] != id_}
        edits = {other: edit for other, edit in self.changes.edits.items() if other != id_}
        wanted = GameRules.of(rules, id_)
        new_values = {dial.path: dial.value for dial in rule_dials(under_rules(saved, rules), id_)}
        as_dials = {dial: new_values.get(dial.path, dial.value) for dial in rule_dials(saved, id_)}
        as_dials = {dial: value for dial, value in as_dials.items() if value != dial.value}
        if (request := tuned_request(saved, as_dials)) and GameRules.of(request.rules, id_) == wanted:
            values |= as_dials
        else:
            edits[id_] = RuleEdit(description, GameRules.of(saved.rules, id_), wanted)
        self._push(_without_stale(Changes(values, edits), saved))

    def discard(self) -> None:
        self._push(Changes())

    def undo(self) -> None:
        self._redo_stack.append(self.changes)
        self.changes = self._undo_stack.pop()

    def redo(self) -> None:
        self._undo_stack.append(self.changes)
        self.changes = self._redo_stack.pop()

    def collapse_history(self) -> None:
        """Keep the changes as one step, so that undo reaches the encounter's own history next."""
        self._undo_stack = [Changes()] if self.changes else []
        self._redo_stack = []

    def drop_stale(self, saved: ForecastRequest) -> None:
        if self.changes:
            self.changes = _without_stale(self.changes, saved)

    def _push(self, changes: Changes) -> None:
        if changes != self.changes:
            self._undo_stack.append(self.changes)
            self.changes, self._redo_stack = changes, []


def _without_stale(changes: Changes, saved: ForecastRequest) -> Changes:
    """Drop each change to what has since been changed, or has gone. If the other values are not allowed, drop all."""
    edits = {
        id_: edit
        for id_, edit in changes.edits.items()
        if (saved.rules.games.get(id_), saved.rules.conditions.get(id_)) == edit.saved[1:]
    }
    request = Changes({}, edits).with_edits(saved)
    groups, values = dial_groups(request), dict[Dial, int]()
    for old, value in changes.values.items():
        for dial in dials_of(request, group) if (group := group_of(old, groups)) else ():
            if (dial.path, dial.value) == (old.path, old.value):
                values[dial] = value
    return Changes(values if tuned_request(request, values) else {}, edits)
