"""The input of a forecast. It is pickled, to be sent to the worker process."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.fight.state import Fight, combatant_of
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.forecast.attack_choice import AttackChoice, KeptRankings
from gritkeeper.forecast.tactics import CalledFor, Tactics
from gritkeeper.rulesets import rulesets_under

FIRST_BATCH_SIZE = 2_000  # fights; enough for a first answer, and for each trial of tuning
COMPARED_FIGHTS = (200, FIRST_BATCH_SIZE, 20_000)  # for each of a comparison's answers
SWEEP_FIGHTS = (200, FIRST_BATCH_SIZE)  # for each value, in each pass of a sweep
MAX_ROUNDS = 100


@dataclass(frozen=True)
class ForecastRequest:
    fight: Fight
    rules: CampaignRules
    tactics: Tactics = field(default_factory=Tactics)
    seed: int = 0
    chosen_attacks: Mapping[int, int] = field(default_factory=dict)  # the index of the chosen attack, by combatant
    # The attacks that need no roll to hit, and allow no defence. Each is a combatant and the name of its attack.
    always_hit: frozenset[tuple[int, str]] = frozenset()
    kept_rankings: KeptRankings = field(default_factory=dict)  # those who are in it do not rank their actions afresh

    def __getstate__(self) -> dict[str, object]:
        """Leave out what has been cached, which the worker is quicker to work out than the window is to send."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def rulesets(self) -> RulesetRegistry:
        return rulesets_under(self.rules)

    @cached_property
    def all_attacks(self) -> list[Attack]:
        return [attack for profile in self.fight.profiles.values() for attack in profile.attacks]

    @cached_property
    def attack_choices(self) -> Mapping[int, AttackChoice]:
        return _AttackChoices(self)

    @cached_property
    def tactics_called_for(self) -> CalledFor:
        return CalledFor.by(self.fight, self.rulesets())

    @property
    def has_both_sides(self) -> bool:
        sides = {profile.side for profile in self.fight.profiles.values()}
        return any(side.is_enemy for side in sides) and any(side.is_friendly for side in sides)

    @property
    def goes_side_by_side(self) -> bool:
        """Whether the party is taken to go before the enemies: the campaign plays so, and the fight has not begun."""
        return self.rules.turn_order == "sides" and not self.fight.has_begun

    @property
    def sides_alternate(self) -> bool:
        """Whether the sides are taken to alternate: the fight has not begun, and nobody has rolled an initiative."""
        fight = self.fight
        fixed = {who for who, profile in fight.profiles.items() if profile.acts_at is not None}
        has_rolled = (
            isinstance(participant.initiative, int) and not {combatant_of(slot_id), participant.leader} & fixed
            for slot_id, participant in fight.participants.items()
        )
        return not (fight.has_begun or self.goes_side_by_side or any(has_rolled))

    def started(self, rulesets: RulesetRegistry) -> FightTransaction:
        """Return a copy of the fight, which has begun. If it had not, the log has the start of its first turn."""
        tx = FightTransaction(self.fight, rulesets)
        if not self.fight.has_begun:
            SetTurnOrder(alternate=self.sides_alternate, by_side=self.goes_side_by_side, begin=True).apply(tx)
        return tx


class _AttackChoices(Mapping[int, AttackChoice]):
    """Each combatant's is made when it is first needed, since the window needs only one of perhaps hundreds."""

    def __init__(self, request: ForecastRequest) -> None:
        self._fight, self._rulesets = request.fight, request.rulesets()
        self._chosen, self._tactics = request.chosen_attacks, request.tactics
        self._made: dict[int, AttackChoice] = {}

    def __getitem__(self, who: int) -> AttackChoice:
        if who not in self._made:
            ruleset, attacker = self._rulesets[self._fight.profiles[who].ruleset], self._fight.target(who)
            self._made[who] = AttackChoice(ruleset, attacker, self._chosen.get(who), self._tactics)
        return self._made[who]

    def __iter__(self) -> Iterator[int]:
        return iter(self._fight.profiles)

    def __len__(self) -> int:
        return len(self._fight.profiles)
