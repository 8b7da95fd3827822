"""What the tactics read of a state, and how they look a few rounds ahead of it. All of it comes from the rules."""

import numpy as np

from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.events import Event, TurnEvent
from gritkeeper.forecast.engine.transitions import TransitionTable, next_states

_ROUND = (TurnEvent("round passes"), TurnEvent("round starts"), TurnEvent("turn starts"), TurnEvent("turn ends"))


def health_of(table: TransitionTable, state: int) -> float:
    """Return how healthy the game says that the state is, from 0 to 1."""
    fraction = table.solo.ruleset.display.health_fraction(table.solo.as_target(table.states[state]))
    return min(1.0, max(0.0, float(fraction)))


def after_event(table: TransitionTable, state: int, event: Event) -> int:
    return int(next_states(table.look_up_event(np.array([state]), event))[0])


def after_a_round(table: TransitionTable, states: IntArray) -> IntArray:
    """Return the states after a round in which nobody attacks them. Ticks deal their average, and the down stay so."""
    states = states.copy()
    for event in _ROUND:
        if not table.is_irrelevant(event):
            standing = np.flatnonzero(~table.down[states])
            states[standing] = next_states(table.look_up_event(states[standing], event))
    return states
