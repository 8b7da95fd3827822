"""Connects the left panel, the bar and Undo to what the GM is trying."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pydantic import ValidationError
from PySide6.QtCore import QObject, Signal

from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.dials.applying import NOT_ALLOWED, command_between, derived_changes, with_values
from gritkeeper.forecast.dials.dial import DialValues
from gritkeeper.forecast.dials.tried import Tried
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.ui.board.dialogs.add_or_edit import CombatantDialog
from gritkeeper.ui.encounter_viewer import EncounterViewer
from gritkeeper.ui.forecast.inputs.applier import Applier
from gritkeeper.ui.forecast.inputs.panel import InputsPanel
from gritkeeper.ui.forecast.inputs.tried_bar import TriedBar

STEP_LABEL = "what you tried"  # in Undo and Redo


class Requests(NamedTuple):
    saved: ForecastRequest
    tried: ForecastRequest


class Trying(QObject):
    changed = Signal()  # the forecast needs to be made again

    def __init__(self, screen: EncounterViewer, at_start: Callable[[ForecastRequest], ForecastRequest]) -> None:
        """`at_start` takes the request for the fight as it is now to the moment that the forecast starts from."""
        super().__init__(screen)
        self._screen, self._at_start, self._applier = screen, at_start, Applier(screen)
        self.tried, self.panel = Tried(), InputsPanel(screen.campaign, screen.attempt)
        self.bar = TriedBar(partial(self.apply, {}, self.changed.emit), self._discard)
        self.panel.changed.connect(self.changed)
        self.panel.group_changed.connect(self.show)
        self.panel.rules_button.clicked.connect(self._edit_rules)
        self.panel.edit_button.clicked.connect(self._edit_combatant)
        self.panel.edited.connect(self._try_values)

    def on_enter(self) -> None:
        self._applier.forget()
        self.tried.collapse_history()

    def reset(self) -> None:
        self.tried = Tried()
        self.panel.reset()

    def show(self) -> Requests:
        """Fill the panel and the bar, and return what they show."""
        self.panel.flush_dials()
        saved, fight = self._at_start(self._request_now()), self._screen.encounter.fight
        self.tried.drop_stale(saved)
        changes = self.tried.changes
        request, tried = changes.with_edits(saved), changes.applied_to(saved)
        values = changes.values | derived_changes(request, changes.values)
        self.panel.fill(request, values, tried)
        self.panel.edit_button.setEnabled(bool(self.panel.members) and not fight.turn.ended)
        self.bar.show_changes(changes._replace(values=values), fight.has_begun, fight.turn.ended)
        return Requests(saved, tried)

    def undo(self) -> bool:
        """Take back the last thing tried, or an Apply that changed two histories. Return whether there was either."""
        self.panel.flush()
        return self._step(self.tried.undo, "Undone") if self.tried.can_undo else self._applier.undo_both()

    def redo(self) -> bool:
        self.panel.flush()
        return self._step(self.tried.redo, "Redone") if self.tried.can_redo else self._applier.redo_both()

    def apply(self, proposal: DialValues, then: Callable[[], object]) -> None:
        """Save what is being tried, and a proposal that rests on it."""

        def on_applied() -> None:
            self.tried = Tried()
            then()
            where = "the rules" if command.is_empty else saved.fight.info.name
            self._screen.notify(f"Applied to {where}. Undo takes it back.")

        self.panel.flush()
        saved = self._request_now()
        try:
            tuned = with_values(self.tried.changes.applied_to(saved), proposal)
        except NOT_ALLOWED as error:
            self._report_invalid(error)
            return
        command = command_between(saved, tuned)
        if tuned.rules != saved.rules or not command.is_empty:
            self._applier.apply(tuned.rules, command, on_applied)

    def _request_now(self) -> ForecastRequest:
        """Return the request for the encounter as it is now, without what is being tried."""
        encounter, attacks = self._screen.encounter, dict(self.panel.chosen_attacks)
        return ForecastRequest(encounter.fight, encounter.rules, self.panel.tactics.tactics, chosen_attacks=attacks)

    def _step(self, undo_or_redo: Callable[[], None], word: str) -> bool:
        undo_or_redo()
        self.changed.emit()
        self._screen.notify(f"{word}: {STEP_LABEL}")
        return True

    def _discard(self) -> None:
        self.panel.flush()
        self.tried.discard()
        self.changed.emit()

    def _try_values(self, values: DialValues) -> None:
        try:
            self.tried.try_values(self._at_start(self._request_now()), values)
        except NOT_ALLOWED as error:
            self._report_invalid(error)
            self.show()
        else:
            self.changed.emit()

    def _edit_combatant(self) -> None:
        CombatantDialog(self._screen, self._screen.encounter, self.panel.members[0], lambda who: None).open()

    def _edit_rules(self) -> None:
        from gritkeeper.ui.forecast.inputs.rules_dialogs import open_rules  # the game editor is slow to import

        def try_rules(rules: CampaignRules, description: str) -> None:
            self.tried.try_rules(self._at_start(self._request_now()), id_, rules, description)
            self.changed.emit()

        self.panel.flush()
        id_ = self.panel.game_id
        open_rules(self._screen, id_, self.show().tried.rules, try_rules)

    def _report_invalid(self, error: ValidationError | Refusal) -> None:
        if isinstance(error, Refusal):
            self._screen.notify(str(error))
        else:
            message = validation_messages(error)[0]
            self._screen.notify(f"{str(message.path[-1]).capitalize()} {message.text}.")
