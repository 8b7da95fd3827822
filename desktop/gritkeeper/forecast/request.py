"""What a forecast is asked. All of it pickles, for the worker process."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.weapons import usable_attacks
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.ruleset.campaign_rules import Rules
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.rulesets import rulesets_under

Tactic = Literal["focus", "spread"]
FIRST_LOOK, MAX_ROUNDS = 2_000, 100


@dataclass(frozen=True)
class ForecastRequest:
    fight: Fight
    rules: Rules
    party: Tactic = "focus"
    enemies: Tactic = "spread"
    seed: int = 0
    attacks: Mapping[int, int] = field(default_factory=dict)  # which each uses, where it is not the first
    sure: frozenset[int] = frozenset()  # those whose attacks always hit

    def rulesets(self) -> RulesetRegistry:
        return rulesets_under(self.rules)

    def attack_of(self, who: int) -> Attack | None:
        """Return the attack that the GM chose for the combatant, if it can be made, or else its first that can."""
        usable = self.usable_attacks[who]
        return usable.get(self.attacks.get(who, 0)) or next(iter(usable.values()), None)

    @cached_property
    def usable_attacks(self) -> dict[int, dict[int, Attack]]:
        """Each combatant's attacks by their places in its statblock, without those that heal or are set aside."""
        rulesets, found = self.rulesets(), {}
        for who, profile in self.fight.profiles.items():
            usable = usable_attacks(rulesets, self.fight, who)
            found[who] = {at: each for at, each in enumerate(profile.attacks) if each in usable and not each.heals}
        return found

    @property
    def alternates(self) -> bool:
        """Nobody has an initiative yet, so the sides are taken to alternate."""
        return not self.fight.begun and all(seat.initiative is None for seat in self.fight.participants.values())

    def under_way(self, rulesets: RulesetRegistry) -> Fight:
        if self.fight.begun:
            return self.fight
        SetTurnOrder(alternate=self.alternates, begin=True).apply(tx := FightTransaction(self.fight, rulesets))
        return tx.fight
