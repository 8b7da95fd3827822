"""The games that a campaign defines. The rest of this folder is imported on first use, for a quick start."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.games.usage import describe_users
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.values import CampaignEdit

if TYPE_CHECKING:
    from gritkeeper.campaign.own_games.change import GameChange
    from gritkeeper.definitions.model import Game


class Games:
    def __init__(self, campaign: BaseCampaign, unfinished_fights: Callable[[], list[Fight]]) -> None:
        self._campaign, self._unfinished_fights = campaign, unfinished_fights

    @property
    def sound_rules(self) -> CampaignRules:
        """The campaign's rules, with every definition read. A damaged one is flagged, and another stands in for it."""
        for id_ in self._campaign.rules.games:
            self._campaign.rulesets[id_]
        return self._campaign.rules

    def definition(self, id_: str) -> "Game":
        """Return the game, with the conditions that the campaign now has for it."""
        from gritkeeper.campaign.own_games.revising import definition_in

        return definition_in(self.sound_rules, id_)

    def used_by(self, keys: Iterable[int]) -> list["Game"]:
        """Return the definitions of the games of these statblocks."""
        statblocks, games = self._campaign.statblocks, self._campaign.rules.games
        summaries = {**statblocks.bestiary, **statblocks.party} if games else {}
        used = {summaries[key].ruleset for key in keys if key in summaries}
        return [self.definition(id_) for id_ in list(games) if id_ in used]

    def free_id(self, name: str) -> str:
        """Return an id, made from the name, that no game of the campaign's has, and no shipped one."""
        from gritkeeper.campaign.own_games.revising import free_id

        return free_id(self._campaign.rules, name)

    def free_name(self, name: str) -> str:
        """Return the name, with a number after it if one of the campaign's games has it."""
        from gritkeeper.campaign.own_games.revising import free_name

        return free_name(self._campaign.rules, name)

    def change_to(self, rules: CampaignRules) -> "GameChange":
        from gritkeeper.campaign.own_games.change import GameChange

        return GameChange(self._campaign, rules, self._unfinished_fights)

    def change_for(self, game: "Game", as_default: bool = False) -> "GameChange":
        """Return the change that adds the game, or replaces the one with its id."""
        from gritkeeper.campaign.own_games.revising import rules_with_default_game, rules_with_game

        rules = rules_with_game(self.sound_rules, game)
        return self.change_to(rules_with_default_game(rules, game.id) if as_default else rules)

    def make_default(self, id_: str) -> None:
        """Use one of the campaign's games for new combatants."""
        from gritkeeper.campaign.own_games.revising import rules_with_default_game

        rules, name = rules_with_default_game(self.sound_rules, id_), self._campaign.rulesets[id_].name
        if rules != self._campaign.rules:
            edit = CampaignEdit(f"use {name} for new combatants", rules=rules.model_dump(mode="json"))
            self._campaign.history.apply_edit(edit)

    def save(self, game: "Game") -> None:
        """Add or change a game as one undo step, without asking."""
        self.change_for(game).save()

    def remove(self, id_: str) -> None:
        from gritkeeper.campaign.own_games.revising import rules_without_game

        rules, name = self._campaign.rules, self._campaign.rulesets[id_].name
        if users := describe_users(self._campaign.file, id_, self._campaign.history.done):
            raise Refusal(f"{name} cannot be removed, since it is used by {users}.")
        if id_ == rules.ruleset:
            raise Refusal(f"{name} is the campaign's default game. Choose another under This campaign first.")
        edit = CampaignEdit(f"remove {name}", rules=rules_without_game(rules, id_).model_dump(mode="json"))
        self._campaign.history.apply_edit(edit)
