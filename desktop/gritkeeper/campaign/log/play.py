"""Tells the steps that play a fight from those that prepare or tidy it. The Journal dates a fight by the first kind."""

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.fight.state import TurnState
from gritkeeper.storage.values import Play

# These are stored names. Any other command may well be used between two game nights, on a fight that is left running.
_PLAYING = frozenset(("Strike", "Act", "UseAbility", "NextTurn", "Delay", "ActNow", "Ready", "Interrupt", "Resume"))


def play_of(command: Command | None, before: TurnState, after: TurnState) -> Play | None:
    """Return None if the fight is still being prepared. A correction has no command."""
    if after.is_prepared:
        return None
    is_playing = command is not None and (command.stored_name in _PLAYING or before.is_prepared)
    return Play(before.round, after.round, is_playing, after.ended)
