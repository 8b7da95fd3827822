"""The one list of the games that come with the app. A campaign reaches them through its own `RulesetRegistry`."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from pkgutil import resolve_name

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.registry import RulesetMaker, RulesetRegistry
from gritkeeper.domain.values import Inputs

CLASS_PATHS = {
    "grit": "gritkeeper.rulesets.grit.ruleset:Grit",
    "armor-thresholds": "gritkeeper.rulesets.armor_thresholds.ruleset:ArmorThresholds",
    "armor-points": "gritkeeper.rulesets.armor_points.ruleset:ArmorPoints",
    "stress-wounds": "gritkeeper.rulesets.stress_wounds.ruleset:StressWounds",
    "typed-damage": "gritkeeper.rulesets.typed_damage.ruleset:TypedDamage",
}
_DEFINED_PATH = "gritkeeper.rulesets.defined.ruleset:DefinedRuleset"


class RulesetMakers(Mapping[str, RulesetMaker]):
    """The built-in rulesets and then these defined games, by id. Each is imported on first use, for a quick start."""

    def __init__(self, games: Mapping[str, Inputs]) -> None:
        self._games = games

    def __getitem__(self, id_: str) -> RulesetMaker:
        if id_ in CLASS_PATHS:
            ruleset_class: type[AnyRuleset] = resolve_name(CLASS_PATHS[id_])
            return ruleset_class
        return partial(resolve_name(_DEFINED_PATH), self._games[id_])

    def __contains__(self, id_: object) -> bool:
        return id_ in CLASS_PATHS or id_ in self._games

    def __iter__(self) -> Iterator[str]:
        return iter({**CLASS_PATHS, **self._games})

    def __len__(self) -> int:
        return len({*CLASS_PATHS, *self._games})


def rulesets_under(rules: CampaignRules) -> RulesetRegistry:
    """Return the rulesets with the house rules and conditions of one revision of a campaign's rules."""
    return RulesetRegistry(RulesetMakers(rules.games), rules)


@cache
def built_in_rulesets() -> RulesetRegistry:
    """Return the rulesets with their default house rules and no conditions, for use where no campaign is open."""
    return RulesetRegistry(RulesetMakers({}))
