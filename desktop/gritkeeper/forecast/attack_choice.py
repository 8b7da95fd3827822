"""Which actions a combatant has, and which it takes, given its phase and what it can pay for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from gritkeeper.domain.abilities import Attack, Trigger
from gritkeeper.domain.damage.notation import average_amount, parse_formula
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.values import copy_with
from gritkeeper.forecast.tactics import Tactics, is_played_heal

BETWEEN_TURNS: Trigger = "other_turn_end"
AttackSequence = tuple[int, ...]  # the indexes of the attacks of one action, in order; only the first is paid for
Ranking = tuple[AttackSequence, ...]  # all of a combatant's actions, from the best against some foe
# The first attack of each action in a ranking. The keys are the combatant, a foe or None for any other, and how many an
# area catches.
KeptRankings = Mapping[tuple[int, int | None, int], tuple[int, ...]]
_PLAIN_TACTICS = Tactics.plain()


def make_sequence(ruleset: AnyRuleset, attacker: AnyTarget, attack: Attack) -> list[Attack]:
    """Return the attacks of one action, without any later one that is a ward or a heal, or that it cannot use."""
    sequence = attacker.profile.attack_sequence(attack) if attacker.profile else [attack]
    return [each for each in sequence if each is attack or (each.is_offensive and ruleset.can_use(attacker, each))]


def average_healing(heal: Attack) -> int:
    """Return the average of what the heal rolls. That leaves out a percentage."""
    return sum(map(average_amount, parse_formula(heal.damage)))


class AttackChoice:
    """One combatant's actions in the order that it prefers them, for each phase from its present one on.

    The attack that the GM chose is always first. With the tactic of the best ability, a `Ranking` orders the rest.
    Without it, the limited attacks that deal damage come next, the strongest first, and then any that a phase brings
    and that is stronger than the ordinary attack. That is its first with no limit.
    What it can do between the turns of others, such as a legendary action, is in a list of its own, strongest first.
    """

    def __init__(
        self, ruleset: AnyRuleset, attacker: AnyTarget, chosen: int | None = None, tactics: Tactics = _PLAIN_TACTICS
    ) -> None:
        self.attacks, self._chosen = attacker.attacks, chosen
        self.options: dict[int, Attack] = {}  # those that the GM may choose, by index
        self._by_phase: dict[int, list[AttackSequence]] = {}
        self._between_by_phase: dict[int, list[AttackSequence]] = {}
        self._heals_by_phase: dict[int, list[int]] = {}
        self._first_phase, may_heal = attacker.pools.phase, tactics.heals and not attacker.side.is_hazard
        for phase in range(self._first_phase, max(self._first_phase, len(attacker.stats.ordered_phases)) + 1):
            in_phase = replace(attacker, pools=copy_with(attacker.pools, phase=phase))
            at_hand = {index: each for index, each in enumerate(self.attacks) if ruleset.can_use(in_phase, each)}
            usable = {
                index: tuple(map(self.attacks.index, make_sequence(ruleset, in_phase, attack)))
                for index, attack in at_hand.items()
                if attack.is_offensive
            }
            sequences = {index: each for index, each in usable.items() if not self.attacks[index].trigger}
            between = (each for index, each in usable.items() if self.attacks[index].trigger == BETWEEN_TURNS)
            self.options |= {index: self.attacks[index] for index in sequences}
            in_order = list(self._in_order(sequences, chosen))
            if tactics.best_ability and (chosen not in sequences or self.attacks[chosen].is_limited):
                in_order += sequences.values()
            self._by_phase[phase] = list(dict.fromkeys(in_order))
            self._between_by_phase[phase] = sorted(between, key=self.strength, reverse=True)
            self._heals_by_phase[phase] = [index for index in at_hand if may_heal and is_played_heal(at_hand[index])]
        self.options = dict(sorted(self.options.items()))
        self.acts_between_turns = any(self._between_by_phase.values())
        # Every action that it may come to take, and the attacks in those, by index.
        lists = (*self._by_phase.values(), *self._between_by_phase.values())
        self.sequences = list(dict.fromkeys(each for sequences in lists for each in sequences))
        self.used = {index: self.attacks[index] for index in sorted(set().union(*self.sequences))}
        self.needs_ranking = tactics.best_ability and any(len(each) > 1 for each in lists)
        # The heals that it may use, by index. The largest is first, but those that can only heal itself are last.
        heals = {index: self.attacks[index] for index in sorted(set().union(*self._heals_by_phase.values()))}
        full_health = ruleset.max_health(attacker) if heals else 0
        sizes = {index: average_healing(heal) + heal.percent * full_health / 100 for index, heal in heals.items()}
        self.heals = dict(sorted(heals.items(), key=lambda pair: (pair[1].aim == "self", -sizes[pair[0]])))

    @property
    def limited(self) -> list[Attack]:
        """The attacks and heals that it may have to pay for."""
        first_attacks = {sequence[0]: self.attacks[sequence[0]] for sequence in self.sequences}
        return [attack for attack in (first_attacks | self.heals).values() if attack.is_limited]

    @property
    def varies(self) -> bool:
        """Whether its action depends on its phase, on what it has spent, on its target, or on whose turn it is."""
        has_phases = len(set(map(tuple, self._by_phase.values()))) > 1
        return self.acts_between_turns or self.needs_ranking or has_phases or bool(self.limited or self.heals)

    def sequence_for(self, attacker: AnyTarget, between_turns: bool = False, ranking: Ranking = ()) -> AttackSequence:
        """Return the action that it takes in this state, which is empty if it has none."""
        preferred: Sequence[AttackSequence]
        preferred = (self._between_by_phase if between_turns else self._by_phase)[self._phase_of(attacker)]
        if ranking:
            preferred = sorted(preferred, key=lambda each: (each[0] != self._chosen, ranking.index(each)))
        return next((each for each in preferred if not uses.shortage(attacker, self.attacks[each[0]])), ())

    def can_heal_with(self, healer: AnyTarget, index: int) -> bool:
        return index in self._heals_by_phase[self._phase_of(healer)] and not uses.shortage(healer, self.attacks[index])

    def strength(self, sequence: AttackSequence) -> int:
        """Return the average of the action's dice."""
        return sum(average_amount(part) for each in sequence for part in parse_formula(self.attacks[each].formula))

    def _phase_of(self, combatant: AnyTarget) -> int:
        phase: int = combatant.pools.phase
        return max(phase, self._first_phase)

    def _in_order(self, sequences: dict[int, AttackSequence], chosen: int | None) -> Iterator[AttackSequence]:
        """Yield the actions in the order of preference, up to the first that it can always take."""
        attacks = self.attacks

        def strength(index: int) -> int:
            return self.strength(sequences[index])

        limited = sorted((index for index in sequences if attacks[index].is_limited), key=strength, reverse=True)
        unlimited = [index for index in sequences if index not in limited]
        if from_phases := [index for index in unlimited if attacks[index].phase]:
            ordinary = [index for index in unlimited if index not in from_phases]
            unlimited = [max(ordinary[:1] + from_phases, key=strength)]
        for index in (chosen, *filter(strength, limited), *unlimited, *limited):
            if index in sequences:
                yield sequences[index]
                if not attacks[index].is_limited:
                    return
