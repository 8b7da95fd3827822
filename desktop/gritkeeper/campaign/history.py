"""The campaign's own history: its rules, its bestiary and party, and encounters deleted or reset."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from gritkeeper.campaign.corruption import DamagedRecords
from gritkeeper.campaign.events import Event
from gritkeeper.campaign.redo_guard import RedoGuard
from gritkeeper.campaign.tolerant_load import load_rules_tolerantly
from gritkeeper.domain.ruleset.campaign_rules import Rules
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.rows import CampaignEdit, Rewinding, StepChange

if TYPE_CHECKING:
    from gritkeeper.storage.campaign_file import CampaignFile

How = Literal["done", "undone", "redone"]
_STAGE = 1000


@dataclass(frozen=True)
class CampaignChanged:
    how: How
    label: str
    number: int
    keys: frozenset[int]  # of the statblocks that changed
    revised: bool  # the rules did
    note: str = ""  # tells the GM whom an undo or a redo left as they are


class History:
    done: int
    undo_label: str | None
    redo_label: str | None
    rules: Rules
    rulesets: RulesetRegistry

    def __init__(
        self,
        file: "CampaignFile",
        done: int,
        last_key: int,
        flaws: DamagedRecords,
        rewinding: Callable[[Sequence[StepChange], bool], Rewinding],
        redo_guard: RedoGuard,
    ) -> None:
        """`rewinding` works out what undoing, or else redoing, does to the statblocks that fights have written."""
        self._rewinding, self._redo_guard = rewinding, redo_guard
        self._file, self._flaws, self.last_key, self.rules_revision = file, flaws, last_key, 0
        self.changed = Event[[CampaignChanged]]()
        self.caches_outdated = Event[[CampaignChanged]]()  # comes first, so that `changed` finds every cache fresh
        self._stand_at(done)

    def amend(self, amending: CampaignEdit) -> None:
        with self._redo_guard.dropping(self._file.amendments.undone(self.done) if self.redo_label else 0):
            self._file.amend(self.done, amending)
        self._advance(amending)

    def amend_slowly(self, amending: CampaignEdit) -> Iterator[int]:
        """Yields how many statblocks are written. If it is left unfinished, none of them stands."""
        done, put = self.done, amending.put
        for at in range(0, len(put), _STAGE):
            self._file.amendments.stage(done, put[at : at + _STAGE], first=not at)
            self.redo_label = None
            yield at
            if self.done != done:
                raise Refusal("The campaign was changed meanwhile. Try again.")
        self._file.amend(done, amending._replace(put=()), staged=bool(put))
        self._advance(amending)

    def take_note(self, how: How, label: str, keys: Collection[int]) -> None:
        """Announce statblocks that a step of an encounter has written. That is no step of this history."""
        self.last_key = max(self.last_key, *keys)
        self._announce(CampaignChanged(how, label, self.done, frozenset(keys), revised=False))

    def undo(self) -> CampaignChanged:
        if self.undo_label is None:
            raise Refusal("Nothing to undo.")
        return self._wind("undone", self.done - 1, self.undo_label)

    def redo(self) -> CampaignChanged:
        if self.redo_label is None:
            raise Refusal("Nothing to redo.")
        return self._wind("redone", self.done + 1, self.redo_label)

    def revision(self, id_: int) -> tuple[Rules, RulesetRegistry]:
        return load_rules_tolerantly(self._file.amendments.rules(id_), self._flaws)

    def _advance(self, written: CampaignEdit) -> None:
        keys = {*(each.card.key for each in written.put), *written.dropped}
        self.last_key = max([self.last_key, *keys])
        self._move("done", self.done + 1, written.label, keys)

    def _wind(self, how: How, done: int, label: str) -> CampaignChanged:
        number = max(done, self.done)
        changes = self._file.statblock_changes.of_step(None, number)
        rewinding = self._rewinding(changes, how == "undone")
        keys = self._file.amendments.keys_of(number) | {change.key for change in changes}
        self._file.amendments.wind_to(done, rewinding)
        return self._move(how, done, label, keys, rewinding.note)

    def _move(self, how: How, done: int, label: str, keys: Collection[int], note: str = "") -> CampaignChanged:
        number, revision = max(done, self.done), self.rules_revision
        self._stand_at(done)
        return self._announce(
            CampaignChanged(how, label, number, frozenset(keys), revision != self.rules_revision, note)
        )

    def _announce(self, amended: CampaignChanged) -> CampaignChanged:
        self.caches_outdated.emit(amended)
        self.changed.emit(amended)
        return amended

    def _stand_at(self, done: int) -> None:
        last, following = self._file.amendments.around(done)
        if last.rules_revision != self.rules_revision:
            self.rules, self.rulesets = self.revision(last.rules_revision)
            self.rules_revision = last.rules_revision
        self.done, self.undo_label, self.redo_label = done, last.label or None, following.label if following else None
