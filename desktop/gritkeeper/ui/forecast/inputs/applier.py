"""Saves what was tried in a forecast. The rules and the encounter have a history each, but Undo takes both back."""

from collections.abc import Callable
from functools import partial

from gritkeeper.campaign.games.usage import changed_games
from gritkeeper.domain.commands.roster import ApplyTuning
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.ui.encounter_viewer import EncounterViewer
from gritkeeper.ui.game_files.commands import save_change


class Applier:
    def __init__(self, screen: EncounterViewer) -> None:
        self._screen = screen
        self._after_both: tuple[int, int, int] | None = None  # the `_position` after the last Apply that changed both

    def apply(self, rules: CampaignRules, command: ApplyTuning, on_applied: Callable[[], object]) -> None:
        """Save the rules and then run the command. A game's change is shown first, so this may return before that."""
        screen, saved = self._screen, self._screen.campaign.rules

        def finish() -> None:
            if not command.is_empty:
                if not screen.attempt(partial(screen.encounter.execute, command)):
                    return
                self._after_both = self._position() if rules != saved else None
            on_applied()

        if changed_games(saved, rules) or any(rules.conditions[id_] != saved.conditions[id_] for id_ in saved.games):
            save_change(screen, partial(screen.campaign.games.change_to, rules), finish)
        elif screen.attempt(partial(screen.campaign.rulebook.revise, "the rules that you tried", **dict(rules))):
            finish()

    def undo_both(self) -> bool:
        """If the last thing done was an Apply that changed both histories, undo that, and return True."""
        screen, is_last = self._screen, self._position() == self._after_both
        if is_last and screen.attempt(lambda: screen.encounter.undo()) and screen.attempt(screen.campaign.history.undo):
            screen.notify("Undone: the stats and the rules that you applied")
        return is_last

    def redo_both(self) -> bool:
        screen = self._screen
        is_next = self._position(ahead=1) == self._after_both
        if is_next and screen.attempt(screen.campaign.history.redo) and screen.attempt(lambda: screen.encounter.redo()):
            screen.notify("Redone: the stats and the rules that you applied")
        return is_next

    def forget(self) -> None:
        """Call this when the GM may have done other things, which could lead to the same place in the histories."""
        self._after_both = None

    def _position(self, ahead: int = 0) -> tuple[int, int, int]:
        encounter = self._screen.encounter
        return encounter.id, encounter.done + ahead, self._screen.campaign.history.done + ahead
