"""An open campaign: its rules and statblocks under one history, and its encounters, each with its own."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gritkeeper.campaign.bestiary.statblocks import Statblocks
from gritkeeper.campaign.corruption import DamagedRecords
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.events import Event
from gritkeeper.campaign.history import CampaignChanged, History, How
from gritkeeper.campaign.party import Party
from gritkeeper.campaign.redo_guard import RedoGuard
from gritkeeper.campaign.rulebook import Rulebook
from gritkeeper.campaign.scene import Update
from gritkeeper.campaign.write_back import undo_redo
from gritkeeper.domain.commands.base import Command, set_up
from gritkeeper.domain.commands.statblock_sync import afresh
from gritkeeper.domain.fight.records import Record, records_of
from gritkeeper.domain.fight.state import EncounterInfo, Order, Turn
from gritkeeper.domain.ruleset.campaign_rules import Rules
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import copy_with
from gritkeeper.storage.errors import Damaged, StorageError
from gritkeeper.storage.rows import CampaignEdit

if TYPE_CHECKING:
    from gritkeeper.storage.campaign_file import CampaignFile

FIRST_ENCOUNTER = "First encounter"


class Outline(NamedTuple):
    name: str
    turn: Turn


class Campaign:
    def __init__(self, file: "CampaignFile") -> None:
        self._file, self.connection, self.flaws = file, file.connection, DamagedRecords()
        self.path = file.connection.path
        cover = file.cover()
        self.id, self.name, self.is_demo = str(cover.campaign_id), cover.name, cover.demo
        self.notified = Event[[str]]()
        self.redo_guard = RedoGuard(self.notify)
        self.history = History(
            file, cover.done, cover.last_key, self.flaws, partial(undo_redo.of_amendment, self), self.redo_guard
        )
        self.rulebook, self.statblocks = Rulebook(self.history), Statblocks(file, self.history, self.flaws)
        self.encounter = self._first_sound(cover.open_encounter)  # the one on the Fight screen
        # The one that the players are shown: the last running fight to have been on the Fight screen.
        self.live_encounter = self.encounter.id if self.encounter.fight.running else cover.live_encounter
        self._saved_live_encounter = cover.live_encounter
        # The fight that was live until an undo or a redo set another running. It is live again once that one stops.
        self._interrupted = cover.live_encounter if cover.live_encounter != self.live_encounter else None
        self.encounter_changed = Event[[Encounter, Update]]()  # for any encounter, open or not
        self._writer: Encounter | None = None
        self.history.changed.subscribe(self._follow)

    @property
    def rules(self) -> Rules:
        return self.history.rules

    @property
    def rulesets(self) -> RulesetRegistry:
        return self.history.rulesets

    @cached_property
    def party(self) -> Party:
        return Party(self)

    def outlines(self) -> dict[int, Outline]:
        """One whose own records are damaged is flagged, and left out."""
        sound = {}
        for id_, each in self._file.outlines(self.history.done).items():
            with self.flaws.noting(f"Encounter {id_}"):
                name = EncounterInfo.model_validate(each["heading"]).name
                with self.flaws.noting(f"The encounter {name}"):
                    Order.model_validate(each["order"])
                    sound[id_] = Outline(name, Turn.model_validate(each["turn"]))
        return sound

    def _first_sound(self, wanted: int) -> Encounter:
        try:
            return Encounter(self, self._file, wanted)
        except Damaged:
            if wanted in (others := self.outlines()):  # so the damage is SQLite's, and no record's
                raise
            if others:
                return Encounter(self, self._file, max(others))
            with self.connection.writable_copy_if_read_only():
                return Encounter(self, self._file, self.new_encounter(FIRST_ENCOUNTER))

    def look_at(self, id_: int) -> Encounter:
        """Any but the open one is read afresh, and is good until the campaign next changes."""
        return self.encounter if id_ == self.encounter.id else Encounter(self, self._file, id_)

    def new_encounter(self, name: str, setup: Sequence[Command] = (), with_party: bool = True) -> int:
        fight = set_up(EncounterInfo(name=name, with_party=with_party), setup, self.rulesets)
        return self._file.add_encounter(records_of(fight))

    def under_own_rules(self, name: str, setup: Sequence[Command], rules: Rules) -> Encounter:
        """A new encounter, to be played by these rules while the campaign keeps its own."""
        revision = self._file.add_rules(rules.model_dump(mode="json"))
        fight = set_up(EncounterInfo(name=name), setup, self.history.revision(revision)[1])
        return Encounter(self, self._file, self._file.add_encounter(records_of(fight)), revision)

    def duplicate_encounter(self, id_: int, name: str) -> int:
        return self._file.add_encounter(self._as_prepared(id_, name))

    def reset_encounter(self, id_: int) -> int:
        """A fresh one takes its place, so that undo has the played one to bring back."""
        name = self.outlines()[id_].name
        self.history.amend(
            CampaignEdit(f"reset {name}", retired_encounter=id_, fresh_encounter=self._as_prepared(id_, name))
        )
        return max(self.outlines())

    def delete_encounter(self, id_: int) -> None:
        outlines = self.outlines()
        fresh = records_of(set_up(EncounterInfo(name=FIRST_ENCOUNTER, with_party=True), (), self.rulesets))
        last = len(outlines) == 1
        self.history.amend(
            CampaignEdit(f"delete {outlines[id_].name}", retired_encounter=id_, fresh_encounter=fresh * last)
        )

    def _as_prepared(self, id_: int, name: str) -> list[Record]:
        encounter = self.look_at(id_)
        fight = afresh(encounter.before_it_began(), self.rulesets)
        return records_of(replace(fight, info=copy_with(fight.info, name=name, notes=encounter.fight.info.notes)))

    def notify(self, text: str) -> None:
        """Tell the GM of a consequence that they did not ask for."""
        self.notified.emit(text)

    def take_note(self, how: How, label: str, keys: Collection[int], by: Encounter) -> None:
        """Announce the statblocks that a step of that encounter has written. It announces its own change."""
        self._writer = by
        try:
            self.history.take_note(how, label, keys)
        finally:
            self._writer = None

    def _follow(self, amended: CampaignChanged) -> None:
        if not (amended.keys or amended.revised) and self.encounter.id not in (standing := self.outlines()):
            self.encounter.turn_to(max(standing))
        elif self._writer is not self.encounter:
            self.encounter.follow(amended)

    def on_encounter_changed(self, encounter: Encounter, update: Update) -> None:
        if encounter is self.encounter and encounter.fight.running and encounter.id != self.live_encounter:
            was_live = self._interrupted or self.live_encounter
            self._interrupted = was_live if update.how in ("undone", "redone") and was_live != encounter.id else None
            self.live_encounter = encounter.id
        elif self._interrupted and encounter.id == self.live_encounter and not encounter.fight.running:
            outline = self.outlines().get(self._interrupted)
            if outline and outline.turn.round and not outline.turn.ended:
                self.live_encounter = self._interrupted
            self._interrupted = None
        lasting = self._interrupted or self.live_encounter
        if lasting is not None and lasting != self._saved_live_encounter:
            with suppress(StorageError):  # the next step reports the fault, and tries this again
                self._file.set_live_encounter(lasting)
                self._saved_live_encounter = lasting
        self.encounter_changed.emit(encounter, update)

    def rename(self, name: str) -> None:
        self._file.rename(name)
        self.name, self.is_demo = name, False

    def save_copy(self, path: Path) -> None:
        self.connection.copy_to(path)

    def close(self) -> None:
        self.connection.close()
