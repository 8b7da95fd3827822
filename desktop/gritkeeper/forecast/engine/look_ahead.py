"""What the tactics read of a state, and how they look a few rounds ahead of it. All of it comes from the rules."""

from gritkeeper.forecast.engine.events import Event, TurnEvent
from gritkeeper.forecast.engine.transitions import TransitionTable

_ROUND = (TurnEvent("round passes"), TurnEvent("round starts"), TurnEvent("turn starts"), TurnEvent("turn ends"))


def health_of(table: TransitionTable, state: int) -> float:
    """Return how healthy the game says that the state is, from 0 to 1."""
    fraction = table.solo.ruleset.display.health_fraction(table.solo.as_target(table.states[state]))
    return min(1.0, max(0.0, float(fraction)))


def after_event(table: TransitionTable, state: int, event: Event) -> int:
    return table.states_after([state], event)[state]


def after_a_round(table: TransitionTable, states: list[int]) -> list[int]:
    """Return the states after a round in which nobody attacks them. Ticks deal their average, and the down stay so."""
    for event in _ROUND:
        if not table.is_irrelevant(event):
            after = table.states_after([state for state in states if not table.down[state]], event)
            states = [after.get(state, state) for state in states]
    return states
