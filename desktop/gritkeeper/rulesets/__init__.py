"""The one list of rulesets."""

from collections.abc import Iterator, Mapping
from functools import cache
from pkgutil import resolve_name

from gritkeeper.domain.ruleset.base import AnyRuleset

LISTED = {
    "grit": "gritkeeper.rulesets.grit.ruleset:Grit",
    "armor-thresholds": "gritkeeper.rulesets.armor_thresholds.ruleset:ArmorThresholds",
    "armor-points": "gritkeeper.rulesets.armor_points.ruleset:ArmorPoints",
    "stress-wounds": "gritkeeper.rulesets.stress_wounds.ruleset:StressWounds",
    "typed-damage": "gritkeeper.rulesets.typed_damage.ruleset:TypedDamage",
}

_imported = cache(resolve_name)


class _Rulesets(Mapping[str, type[AnyRuleset]]):
    """Each is imported on first use: a start pays only for the games in the open fight."""

    def __getitem__(self, id_: str) -> type[AnyRuleset]:
        ruleset: type[AnyRuleset] = _imported(LISTED[id_])
        return ruleset

    def __iter__(self) -> Iterator[str]:
        return iter(LISTED)

    def __len__(self) -> int:
        return len(LISTED)


RULESETS = _Rulesets()
