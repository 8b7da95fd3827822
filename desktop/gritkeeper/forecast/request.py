"""The input of a forecast. It is pickled, to be sent to the worker process."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.weapons import usable_attacks
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.rulesets import rulesets_under

Tactic = Literal["focus", "spread"]  # attack the first standing foe in the turn order, or one at random
FIRST_BATCH_SIZE = 2_000  # fights; enough for a first answer, and for each trial of tuning
MAX_ROUNDS = 100


@dataclass(frozen=True)
class ForecastRequest:
    fight: Fight
    rules: CampaignRules
    party_tactic: Tactic = "focus"
    enemy_tactic: Tactic = "spread"
    seed: int = 0
    chosen_attacks: Mapping[int, int] = field(default_factory=dict)  # the index of the chosen attack, by combatant
    always_hit: frozenset[int] = frozenset()  # the combatants whose attacks need no roll to hit, and allow no defence

    def rulesets(self) -> RulesetRegistry:
        return rulesets_under(self.rules)

    def attack_of(self, who: int) -> Attack | None:
        """Return the attack that the GM chose for the combatant, if it can be made, or else its first that can."""
        usable = self.usable_attacks[who]
        return usable.get(self.chosen_attacks.get(who, 0)) or next(iter(usable.values()), None)

    @cached_property
    def usable_attacks(self) -> dict[int, dict[int, Attack]]:
        """Each combatant's attacks by their indexes in its statblock, without those that heal or are set aside."""
        rulesets, by_combatant = self.rulesets(), {}
        for who, profile in self.fight.profiles.items():
            usable = [attack for attack in usable_attacks(rulesets, self.fight, who) if not attack.heals]
            by_combatant[who] = {index: attack for index, attack in enumerate(profile.attacks) if attack in usable}
        return by_combatant

    @property
    def sides_alternate(self) -> bool:
        """Whether the sides are taken to alternate: the fight has not begun, and nobody has an initiative."""
        participants = self.fight.participants.values()
        return not self.fight.has_begun and all(participant.initiative is None for participant in participants)

    def started_fight(self, rulesets: RulesetRegistry) -> Fight:
        """Return the fight or, if it has not begun, a copy that has."""
        if self.fight.has_begun:
            return self.fight
        tx = FightTransaction(self.fight, rulesets)
        SetTurnOrder(alternate=self.sides_alternate, begin=True).apply(tx)
        return tx.fight
