"""The one list of the games that come with the app. A campaign reaches them through its own `RulesetRegistry`."""

from collections.abc import Iterator, Mapping
from functools import cache
from pkgutil import resolve_name

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.registry import RulesetRegistry

CLASS_PATHS = {
    "grit": "gritkeeper.rulesets.grit.ruleset:Grit",
    "armor-thresholds": "gritkeeper.rulesets.armor_thresholds.ruleset:ArmorThresholds",
    "armor-points": "gritkeeper.rulesets.armor_points.ruleset:ArmorPoints",
    "stress-wounds": "gritkeeper.rulesets.stress_wounds.ruleset:StressWounds",
    "typed-damage": "gritkeeper.rulesets.typed_damage.ruleset:TypedDamage",
}


class RulesetClasses(Mapping[str, type[AnyRuleset]]):
    """The ruleset classes by id. Each is imported on first use, to keep start-up quick."""

    def __getitem__(self, id_: str) -> type[AnyRuleset]:
        ruleset_class: type[AnyRuleset] = resolve_name(CLASS_PATHS[id_])
        return ruleset_class

    def __contains__(self, id_: object) -> bool:
        return id_ in CLASS_PATHS

    def __iter__(self) -> Iterator[str]:
        return iter(CLASS_PATHS)

    def __len__(self) -> int:
        return len(CLASS_PATHS)


def rulesets_under(rules: CampaignRules) -> RulesetRegistry:
    """Return the rulesets with the house rules and conditions of one revision of a campaign's rules."""
    return RulesetRegistry(RulesetClasses(), rules)


@cache
def built_in_rulesets() -> RulesetRegistry:
    """Return the rulesets with their default house rules and no conditions, for use where no campaign is open."""
    return RulesetRegistry(RulesetClasses())
