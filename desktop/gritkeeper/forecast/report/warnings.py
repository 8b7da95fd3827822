"""Warnings to show with a forecast: who has no attack, and whose attacks can do nothing to a target."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress

import numpy as np

from gritkeeper.dice.odds import formula_odds
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.names import counted_names
from gritkeeper.domain.ruleset.gauges import PipsGauge
from gritkeeper.forecast.engine.events import TurnEvent
from gritkeeper.forecast.engine.model import AttackDistribution, ForecastModel
from gritkeeper.forecast.engine.transitions import TransitionTable, breakthroughs, next_states
from gritkeeper.forecast.tactics import is_played_heal

_MAX_COMBATANTS = 12  # different ones on each side, to be tried against each other
_MAX_OUTCOMES = 500  # of one attack, to be tried besides its highest


def list_names(model: ForecastModel, combatants: Sequence[int]) -> str:
    """Return a list such as "Goblin × 3, Ogre"."""
    return ", ".join(counted_names(map(model.name, combatants)))


def no_attack_warnings(model: ForecastModel, combatants: Sequence[int], is_whole_fight: bool = True) -> Iterator[str]:
    unarmed = [who for who in combatants if not model.choices[who].used and not model.starts_down(who)]
    healers = [who for who in unarmed if any(map(is_played_heal, model.fight.profiles[who].attacks))]
    if others := [who for who in unarmed if who not in healers]:
        yield f"{list_names(model, others)} {'has' if len(others) == 1 else 'have'} no attack."
    if healers and not (is_whole_fight and model.request.tactics.heals):
        yield f"{list_names(model, healers)} can only heal, and healing is left out."


def hazard_warnings(model: ForecastModel) -> Iterator[str]:
    if armed := [who for who in model.hazards if model.choices[who].used]:
        yield f"{list_names(model, armed)} {'is' if len(armed) == 1 else 'are'} taken to attack only the party."


def futile_attack_warnings(model: ForecastModel, attackers: Sequence[int], targets: Sequence[int]) -> list[str]:
    """Return a sentence for each attack that can do nothing to a target as things stand, with the cause."""
    choices, tables = model.choices, model.tables
    armed = [who for who in attackers if choices[who].used and not model.starts_down(who)]
    if not armed:
        return []
    # Of combatants that are alike, only the first is tried. Targets that share a table are alike, however hurt.
    first_attackers = {
        (*choices[who].used.values(), tables[who], _start_attacker_class(model, who)): who for who in reversed(armed)
    }
    first_targets = {tables[who]: who for who in reversed(targets) if not model.starts_down(who)}
    warnings, places = [], {who: place for place, who in enumerate(model.lineup)}
    tried_attackers = sorted(first_attackers.values(), key=places.__getitem__)[:_MAX_COMBATANTS]
    for target in sorted(first_targets.values(), key=places.__getitem__)[:_MAX_COMBATANTS]:
        gauges = tables[target].gauges(model.start_state(target))
        meter = next((gauge for gauge in gauges if isinstance(gauge, PipsGauge) and gauge.next_full), None)
        if meter and not _can_break_through(model, armed, target):
            side, name = "The enemies" if target in model.party else "This party", model.name(target)
            warnings.append(f"{side} cannot break the {meter.label} {meter.next_full} of {name} on any roll.")
        for who in tried_attackers:
            can_affect = partial(_can_affect, model, who, target=target)
            if not (choices[who].needs_ranking and any(map(can_affect, choices[who].used))):  # it would take that one
                warnings += (
                    _why_futile(model, who, each, target) for each in choices[who].used if not can_affect(each)
                )
    return [warning for warning in dict.fromkeys(warnings) if warning]


def _can_affect(model: ForecastModel, who: int, index: int, target: int) -> bool:
    """Return whether a roll changes the target. A lower one may where the highest cannot, if a part is absorbed."""
    table, start = model.tables[target], model.start_state(target)
    attack = _distribution(model, who, index, target, start)
    for columns in (attack.highest_damage_columns, attack.columns[:_MAX_OUTCOMES]):
        after = next_states(table.look_up(np.full(len(columns), start), columns))
        if any(_appearance(table, state) != _appearance(table, start) for state in set(after.tolist())):
            return True
    return False


def _appearance(table: TransitionTable, state: int) -> tuple[object, ...]:
    """Return what the GM can see of a state. A game with lasting values of its own has pools that no gauge shows."""
    (pools, conditions, checks), solo = table.states[state], table.solo
    has_counters = solo.ruleset.forecast.lasting_values(solo.as_target(table.states[state])) is not None
    return pools if has_counters else table.gauges(state), conditions, checks, table.down[state]


def _why_futile(model: ForecastModel, who: int, index: int, target_id: int) -> str:
    """Return why the attack does nothing to the target, or nothing if the cause is about to pass."""
    attack, attacker, target = model.choices[who].attacks[index], model.fight.target(who), model.fight.target(target_id)
    distribution = _distribution(model, who, index, target_id, model.start_state(target_id))
    attack_name, target_name = f"{model.name(who)}'s {attack.name}", model.name(target_id)
    outcomes, ruleset = distribution.outcomes, model.tables[target_id].solo.ruleset
    if outcomes.empty_pool:
        return f"{attack_name} cannot hit, since {model.name(who)} rolls {outcomes.empty_pool}."
    if not any(amount for roll in formula_odds(parse_formula(attack.formula)) for amount, _ in roll.amounts):
        return f"{attack_name} deals no damage."
    if any(each.granted or each.effect.modifiers for each in (*target.conditions, *attacker.conditions)):
        return ""
    if outcomes.guess_excludes_answer:
        return f"{attack_name} never hurts {target_name}, on your guess at {outcomes.guess}."
    highest = compress(outcomes.chances, np.isin(distribution.columns, distribution.highest_damage_columns))
    if not any(ruleset.resolve(target, outcome.to_action(ruleset), attacker).landed for outcome in highest):
        return f"{attack_name} cannot hit {target_name} on any roll."
    return f"The defences of {target_name} stop every hit of {attack_name}."


def _can_break_through(model: ForecastModel, attackers: Sequence[int], target: int) -> bool:
    """Return whether the attackers' highest rolls can break the target's meter, with any of their actions."""
    for choice in range(max(len(model.choices[who].sequences) for who in attackers)):
        attacks = []
        for who in attackers:
            sequences = model.choices[who].sequences
            sequence = sequences[min(choice, len(sequences) - 1)]
            attacks += [(who, attack) for attack in sequence * len(model.fight.slots_of(who))]
        if _breaks_through(model, attacks, target):
            return True
    # Ticks may roll above their average, and attacks between turns come on top of the others.
    return model.tables[target].has_tick_dice or any(who in model.between_turns for who in attackers)


def _breaks_through(model: ForecastModel, attacks: Sequence[tuple[int, int]], target: int) -> bool:
    """Return whether a round of these attacks breaks the target's meter or finds it gone, now or in two rounds."""
    table, state = model.tables[target], model.start_state(target)
    # None starts the target's turn. There are two whole rounds, since a tick that the first inflicts helps the second.
    for attack in (*attacks, None, *attacks, None, *attacks):
        if attack is None:
            cells = table.look_up_event(np.array([state]), TurnEvent("turn starts"))
        else:
            columns = _distribution(model, *attack, target, state).highest_damage_columns
            cells = table.look_up(np.full(len(columns), state), columns)
        has_meter = any(isinstance(gauge, PipsGauge) and gauge.full for gauge in table.gauges(state))
        if breakthroughs(cells).any() or (attack is not None and not has_meter):
            return True
        state = int(next_states(cells)[-1])
    return False


def _start_attacker_class(model: ForecastModel, who: int) -> int:
    state = model.start_state(who)
    return int(model.tables[who].attacker_class[state])


def _distribution(model: ForecastModel, who: int, attack: int, target: int, target_state: int) -> AttackDistribution:
    attacker_class = _start_attacker_class(model, who)
    return model.distribution(who, attack, attacker_class, target, int(model.tables[target].target_class[target_state]))
