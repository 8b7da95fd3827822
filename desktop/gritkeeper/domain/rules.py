"""The rules that a campaign plays by."""

from collections.abc import Mapping
from dataclasses import dataclass

from gritkeeper.domain.conditions import ConditionKind
from gritkeeper.domain.hit import DamageType
from gritkeeper.domain.notation import Notation
from gritkeeper.domain.ruleset import AnyRuleset, Inputs
from gritkeeper.domain.values import Value


class Rules(Value):
    """As stored. House rules and catalogues are by ruleset id."""

    ruleset: str  # for newcomers
    initiative: Notation
    damage_types: tuple[DamageType, ...]
    house: dict[str, Inputs]
    conditions: dict[str, tuple[ConditionKind, ...]]


@dataclass(frozen=True)
class Game:
    """A ruleset as one campaign plays it."""

    ruleset: AnyRuleset
    house: Value
    catalogue: tuple[ConditionKind, ...]

    def condition_kind(self, name: str) -> ConditionKind:
        """A name that the catalogue lacks is a plain reminder."""
        return next((kind for kind in self.catalogue if kind.name.lower() == name.lower()), ConditionKind(name=name))


Games = Mapping[str, Game]


def games_of(rules: Rules, rulesets: Mapping[str, AnyRuleset]) -> Games:
    return {
        id_: Game(ruleset, ruleset.house_model.model_validate(rules.house[id_]), rules.conditions[id_])
        for id_, ruleset in rulesets.items()
    }
