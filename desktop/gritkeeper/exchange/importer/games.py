"""Decides which defined games an import brings into a campaign, and fits each statblock to the version that it gets."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from gritkeeper.campaign.default_rules import default_conditions
from gritkeeper.campaign.games.shipped import SHIPPED_GAMES, shipped_definition
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.exchange.importer.messages import ImportRequest
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.rulesets import built_in_rulesets, rulesets_under

if TYPE_CHECKING:
    from gritkeeper.campaign.own_games.combatant_effects import CombatantEffects


def rules_on_offer(rules: CampaignRules, brought: Iterable[JsonObject] = ()) -> CampaignRules:
    """Return the rules with the shipped games that they lack, and with these definitions in place of their own."""
    others = {id_: shipped_definition(id_) for id_ in SHIPPED_GAMES if id_ not in rules.games}
    others |= {game["id"]: game for game in brought}
    conditions = {id_: tuple(map(ConditionKind.model_validate, default_conditions(id_, others))) for id_ in others}
    return copy_with(rules, games=rules.games | others, conditions=rules.conditions | conditions)


def ruleset_choices(rules: CampaignRules, brought: Iterable[JsonObject] = ()) -> dict[str, str]:
    """Return the ids of the rulesets that an import can be made into, by name. It reads no definition."""
    choices = {ruleset.full_name: id_ for id_, ruleset in built_in_rulesets().items()}
    others = {game["id"]: game for game in (*map(shipped_definition, SHIPPED_GAMES), *brought)}
    for id_, game in (rules.games | others | rules.games).items():
        name = str(game.get("name") or id_)
        choices[f"{name} ({id_})" if name in choices else name] = id_
    return choices


def checked_definition(data: object) -> JsonObject:
    """Return the definition of a game that a file carries, or raise Unreadable."""
    from gritkeeper.definitions.reading import GameError, read_game

    try:
        game = read_game(data)
    except GameError as error:
        raise Unreadable(str(error)) from None
    if game.id in built_in_rulesets():
        raise Unreadable(f"Its id, {game.id}, is that of a built-in game.")
    return game.to_json()


class ImportedGames:
    """A file's statblocks are read under its own games. Only a game that one of them uses goes into the campaign."""

    def __init__(self, request: ImportRequest) -> None:
        self._request, self._rules = request, request.rules
        self.rulesets = rulesets_under(request.rules)  # the campaign's, as the import will leave them
        self.saved: dict[str, JsonObject] = {}  # the games that it adds or replaces, by id
        self.differing: list[str] = []  # the names of the campaign's games of which it has met another version
        self.brought: dict[str, JsonObject] = {}
        self._offered: CampaignRules | None = None
        self._targets: dict[str, tuple[str, CombatantEffects | None]] = {}  # by the id in the file
        self.start_file(())

    def start_file(self, carried: Sequence[JsonObject]) -> None:
        brought = {game["id"]: game for game in (*self._request.games, *carried)}
        if brought != self.brought or self._offered is None:
            self.brought, self._targets = brought, {}
            self._offered = rules_on_offer(self._rules, brought.values())
            self.as_in_file = rulesets_under(self._offered)

    def nameable_ids(self) -> dict[str, str]:
        """Return the id of each game that a spreadsheet's row may name, by its id and by each name that it has had.

        A shipped game that is not in play is left out, since a sheet that says "5e" is rarely in our terms.
        """
        assert self._offered is not None
        ids = {id_: id_ for id_ in (*self._rules.games, self._request.ruleset, *self.brought)}
        formerly = {id_: self._offered.games.get(id_, {}).get("formerly") for id_ in ids}
        return {str(name): id_ for id_, names in formerly.items() if isinstance(names, list) for name in names} | ids

    def admit(self, statblock: Statblock) -> tuple[Statblock, list[str]]:
        """Return a statblock of the present file as the campaign will have it, with a guess for each thing lost."""
        file_id = statblock.profile.ruleset
        if file_id in built_in_rulesets():
            return statblock, []
        if file_id not in self._targets:
            try:
                self._targets[file_id] = self._find_target(file_id)
            except Refusal as refusal:
                raise Unreadable(f"Its game cannot be added. {refusal}") from None
        id_, effects = self._targets[file_id]
        admitted = Statblock.from_json(statblock.to_json() | {"ruleset": id_}, self.rulesets)
        if effects is None:
            return admitted, []
        found = effects.of(statblock.target(self.as_in_file[file_id]), admitted.target(self.rulesets[id_]))
        return admitted, [f"in the campaign's version, {text.rstrip('.')}" for text, is_warning in found if is_warning]

    def _find_target(self, id_: str) -> "tuple[str, CombatantEffects | None]":
        """Return the id that the game's statblocks get and, if that is another version, what that does to them."""
        from gritkeeper.campaign.own_games import revising
        from gritkeeper.campaign.own_games.combatant_effects import CombatantEffects

        assert self._offered is not None
        rules, game, policy = self._rules, revising.definition_in(self._offered, id_), self._request.game_policy
        if id_ in rules.games and id_ not in self.brought:
            return id_, None
        if id_ in rules.games and not revising.has_game(rules, game):
            if (name := self.rulesets[id_].name) not in self.differing:
                self.differing.append(name)
            if policy == "both":
                game = revising.separate_copy(rules, game)
            elif policy == "keep" or id_ in self.saved:
                return id_, CombatantEffects(
                    self.as_in_file[id_], self.rulesets[id_], revising.definition_in(rules, id_)
                )
        if not revising.has_game(rules, game):
            game = revising.with_free_name(rules, game)
            self._rules = revising.rules_with_game(rules, game)
            self.rulesets, self.saved[game.id] = rulesets_under(self._rules), game.to_json()
        return game.id, None
