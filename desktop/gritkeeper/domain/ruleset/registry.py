"""The rulesets that one campaign can play."""

from collections.abc import Callable, Iterator, Mapping

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.catalogue import ConditionCatalogue
from gritkeeper.domain.values import Inputs

RulesetMaker = Callable[[Inputs, ConditionCatalogue], AnyRuleset]  # takes house rules and conditions


class RulesetRegistry(Mapping[str, AnyRuleset]):
    """The rulesets by id, under one revision of a campaign's rules. With no rules, each has only its defaults.

    Each is made when it is first needed, so a campaign pays only for the games that it plays.
    """

    def __init__(self, makers: Mapping[str, RulesetMaker], rules: CampaignRules | None = None) -> None:
        self._makers = makers
        self._house, self._conditions = (rules.house, rules.conditions) if rules else ({}, {})
        self._made: dict[str, AnyRuleset] = {}
        self.format_1_rulings = bool(rules and rules.format_1_rulings)
        self.turn_order = rules.turn_order if rules else "initiative"

    def __getitem__(self, id_: str) -> AnyRuleset:
        if id_ not in self._made:
            self._made[id_] = self._make(id_, self._house.get(id_, {}))
        return self._made[id_]

    def __contains__(self, id_: object) -> bool:
        return id_ in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def _make(self, id_: str, house: Inputs) -> AnyRuleset:
        return self._makers[id_](house, ConditionCatalogue(self._conditions.get(id_, ())))

    def ids_by_full_name(self) -> dict[str, str]:
        return {ruleset.full_name: id_ for id_, ruleset in self.items()}
