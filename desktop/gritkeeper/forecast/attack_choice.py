"""The tactic: which attacks a combatant makes on its turn, given its phase and what it can pay for."""

from collections.abc import Iterator
from dataclasses import replace

from gritkeeper.domain.abilities import Attack, Trigger
from gritkeeper.domain.damage.notation import average_amount, parse_formula
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.values import copy_with

BETWEEN_TURNS: Trigger = "other_turn_end"
AttackSequence = tuple[int, ...]  # the indexes of the attacks of one action, in order; only the first is paid for


def make_sequence(ruleset: AnyRuleset, attacker: AnyTarget, attack: Attack) -> list[Attack]:
    """Return the attacks of one action, without any later one that is a ward or a heal, or that it cannot use."""
    sequence = attacker.profile.attack_sequence(attack) if attacker.profile else [attack]
    return [each for each in sequence if each is attack or (each.is_offensive and ruleset.can_use(attacker, each))]


class AttackChoice:
    """One combatant's actions in the order that it prefers them, for each phase from its present one on.

    The attack that the GM chose is first. Then come the limited attacks that deal damage, the strongest first, and
    then any that a phase brings and that is stronger than the ordinary attack. That is its first with no limit.
    What it can do between the turns of others, such as a legendary action, is in a list of its own, strongest first.
    """

    def __init__(self, ruleset: AnyRuleset, attacker: AnyTarget, chosen: int | None = None) -> None:
        self.attacks = attacker.attacks
        self.options: dict[int, Attack] = {}  # those that the GM may choose, by index
        self._by_phase: dict[int, list[AttackSequence]] = {}
        self._between_by_phase: dict[int, list[AttackSequence]] = {}
        first_phase = attacker.pools.phase
        for phase in range(first_phase, max(first_phase, len(attacker.stats.ordered_phases)) + 1):
            in_phase = replace(attacker, pools=copy_with(attacker.pools, phase=phase))
            usable = {
                index: tuple(map(self.attacks.index, make_sequence(ruleset, in_phase, attack)))
                for index, attack in enumerate(self.attacks)
                if attack.is_offensive and ruleset.can_use(in_phase, attack)
            }
            sequences = {index: each for index, each in usable.items() if not self.attacks[index].trigger}
            between = (each for index, each in usable.items() if self.attacks[index].trigger == BETWEEN_TURNS)
            self.options |= {index: self.attacks[index] for index in sequences}
            self._by_phase[phase] = list(dict.fromkeys(self._in_order(sequences, chosen)))
            self._between_by_phase[phase] = sorted(between, key=self._strength, reverse=True)
        self.options = dict(sorted(self.options.items()))
        self.acts_between_turns = any(self._between_by_phase.values())
        # Every action that it may come to take, and the attacks in those, by index.
        lists = (*self._by_phase.values(), *self._between_by_phase.values())
        self.sequences = list(dict.fromkeys(each for sequences in lists for each in sequences))
        self.used = {index: self.attacks[index] for index in sorted(set().union(*self.sequences))}

    @property
    def limited(self) -> list[Attack]:
        """The attacks that it may have to pay for."""
        first_attacks = {sequence[0]: self.attacks[sequence[0]] for sequence in self.sequences}
        return [attack for attack in first_attacks.values() if attack.is_limited]

    @property
    def varies(self) -> bool:
        """Whether its action depends on its phase, on what it has spent, or on whose turn it is."""
        return self.acts_between_turns or bool(self.limited) or len(set(map(tuple, self._by_phase.values()))) > 1

    def sequence_for(self, attacker: AnyTarget, between_turns: bool = False) -> AttackSequence:
        """Return the action that it takes in this state, which is empty if it has none."""
        by_phase = self._between_by_phase if between_turns else self._by_phase
        preferred = by_phase[max(attacker.pools.phase, min(by_phase))]
        return next((each for each in preferred if not uses.shortage(attacker, self.attacks[each[0]])), ())

    def _strength(self, sequence: AttackSequence) -> int:
        return sum(average_amount(part) for each in sequence for part in parse_formula(self.attacks[each].formula))

    def _in_order(self, sequences: dict[int, AttackSequence], chosen: int | None) -> Iterator[AttackSequence]:
        """Yield the actions in the order of preference, up to the first that it can always take."""
        attacks = self.attacks

        def strength(index: int) -> int:
            return self._strength(sequences[index])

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
