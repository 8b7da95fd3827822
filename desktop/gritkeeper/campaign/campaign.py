"""An open campaign: its rules and statblocks under one undo history, and its encounters, each with its own."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.events import Event
from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.campaign.own_games.library import Games
from gritkeeper.campaign.party import Party
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.commands.base import Command, build_fight
from gritkeeper.domain.commands.statblock_sync import with_turns_reset
from gritkeeper.domain.fight.clocks import ClockList
from gritkeeper.domain.fight.records import FightRecord, records_of
from gritkeeper.domain.fight.state import EncounterInfo, Fight, TurnOrder, TurnState
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.values import copy_with
from gritkeeper.storage.errors import DamagedFileError, StorageError
from gritkeeper.storage.values import CampaignEdit

if TYPE_CHECKING:
    from gritkeeper.campaign.careers.career import Careers
    from gritkeeper.campaign.journal.encounter_list import EncounterList
    from gritkeeper.campaign.journal.nights import Journal
    from gritkeeper.storage.campaign_file import CampaignFile

FIRST_ENCOUNTER = "First encounter"


class EncounterSummary(NamedTuple):
    name: str
    turn: TurnState


class Campaign(BaseCampaign):
    def __init__(self, file: "CampaignFile") -> None:
        meta = file.meta()
        super().__init__(file, meta)
        self._summaries: dict[int, EncounterSummary] = {}
        self._summarized_versions: dict[int, int] = {}  # of the encounters, when they were last read
        self._summarized: tuple[int, int] | None = None  # the count of commits, and the history's step, at that time
        self.games = Games(self, self._unfinished_fights)
        self.encounter = self._load_or_fall_back(meta.open_encounter)  # the one on the Fight screen
        # The id of the one that the players are shown: the last running fight to have been on the Fight screen.
        self.live_encounter = self.encounter.id if self.encounter.fight.is_running else meta.live_encounter
        self._saved_live_encounter = meta.live_encounter
        # The fight that was live until an undo or a redo set another running. It is live again once that one stops.
        self._interrupted = meta.live_encounter if meta.live_encounter != self.live_encounter else None
        self.encounter_changed = Event[[Encounter, Update]]()  # for any encounter, open or not
        self.history.changed.subscribe(self._on_history_changed)

    @cached_property
    def party(self) -> Party:
        return Party(self)

    @cached_property
    def journal(self) -> "Journal":
        from gritkeeper.campaign.journal.nights import Journal  # late, to save start-up time

        return Journal(self)

    @cached_property
    def encounter_list(self) -> "EncounterList":
        from gritkeeper.campaign.journal.encounter_list import EncounterList  # late, to save start-up time

        return EncounterList(self, self.journal, self.encounter_summaries)

    @cached_property
    def careers(self) -> "Careers":
        from gritkeeper.campaign.careers.career import Careers  # late, to save start-up time

        return Careers(self, self.journal, self.encounter_summaries)

    def encounter_summaries(self) -> dict[int, EncounterSummary]:
        """Return the encounters' summaries, by id. An encounter whose own records are damaged is flagged instead."""
        if (version := self.version) != self._summarized:
            self._summaries, self._summarized = self._read_summaries(), version
        return dict(self._summaries)

    def _update_summary(self, encounter: Encounter) -> None:
        """Call this after a commit that changed no other encounter. It spares the next use of the summaries a query."""
        commit_count, done = self.version
        if self._summarized == (commit_count - 1, done) and encounter.id in self._summaries:
            self._summaries[encounter.id] = EncounterSummary(encounter.fight.info.name, encounter.fight.turn)
            self._summarized = commit_count, done

    def _read_summaries(self) -> dict[int, EncounterSummary]:
        """Read only those encounters that have changed, or that were damaged."""
        done, versions = self.history.done, self.file.encounter_versions(self.history.done)
        summaries = {
            id_: summary
            for id_, summary in self._summaries.items()
            if versions.get(id_) == self._summarized_versions[id_]
        }
        unread = versions.keys() - summaries.keys()
        for id_, records in self.file.fight_records(done, unread if summaries else None).items() if unread else ():
            with self.damaged_records.flag_errors(f"Encounter {id_}"):
                name = EncounterInfo.model_validate(records["heading"]).name
                with self.damaged_records.flag_errors(f"The encounter {name}"):
                    TurnOrder.model_validate(records["order"])
                    summaries[id_] = EncounterSummary(name, TurnState.model_validate(records["turn"]))
        self._summarized_versions = versions
        return {id_: summaries[id_] for id_ in versions if id_ in summaries}

    def is_running(self, id_: int) -> bool:
        """Return whether that encounter exists, has begun and has not ended."""
        summary = self.encounter_summaries().get(id_)
        return bool(summary and summary.turn.round and not summary.turn.ended)

    def _unfinished_fights(self) -> list[Fight]:
        """Return the fights that are running, and then those that are prepared."""
        ids = [id_ for id_, summary in self.encounter_summaries().items() if not summary.turn.ended]
        return sorted((self.get_encounter(id_).fight for id_ in ids), key=lambda fight: fight.is_prepared)

    def get_encounter(self, id_: int) -> Encounter:
        """Return that encounter. Any but the open one is read afresh, and is valid until the campaign next changes."""
        return self.encounter if id_ == self.encounter.id else self._load(id_)

    def new_encounter(
        self, name: str, setup: Sequence[Command] = (), with_party: bool = True, chapter: int | None = None
    ) -> int:
        fight = build_fight(EncounterInfo(name=name, with_party=with_party), setup, self.rulesets)
        return self.file.add_encounter(records_of(fight), self.encounter_list.listing_in(chapter) if chapter else None)

    def new_encounter_with_rules(self, name: str, setup: Sequence[Command], rules: CampaignRules) -> Encounter:
        """Add an encounter. Only the object returned plays by these rules: loaded again, it has the campaign's."""
        revision = self.file.add_rules(rules.model_dump(mode="json"))
        fight = build_fight(EncounterInfo(name=name), setup, self.history.rulesets_at(revision))
        return self._load(self.file.add_encounter(records_of(fight)), revision)

    def duplicate_encounter(self, id_: int, name: str) -> int:
        return self.file.add_encounter(self._unplayed_copy(id_, name), self.encounter_list.listing_of_copy(id_))

    def reset_encounter(self, id_: int) -> int:
        """Replace the encounter with an unplayed copy, and return the copy's id. Undo brings the played one back."""
        name = self.encounter_summaries()[id_].name
        copy, listing = self._unplayed_copy(id_, name), self.encounter_list.listing_of_copy(id_)
        edit = CampaignEdit(f"reset {name}", removed_encounter=id_, new_encounter=copy, new_listing=listing)
        self.history.apply_edit(edit)
        return max(self.encounter_summaries())

    def delete_encounter(self, id_: int) -> None:
        summaries, empty = self.encounter_summaries(), []
        if len(summaries) == 1:  # a campaign always has an encounter
            empty = records_of(build_fight(EncounterInfo(name=FIRST_ENCOUNTER, with_party=True), (), self.rulesets))
        label = f"delete {summaries[id_].name}"
        self.history.apply_edit(CampaignEdit(label, removed_encounter=id_, new_encounter=empty))

    def rename(self, name: str) -> None:
        """Rename the campaign, but not its file. A demo that is renamed is no longer a demo."""
        self.file.update_meta(name=name, demo=False)
        self.name, self.is_demo = name, False

    def save_copy(self, path: Path) -> None:
        self.connection.copy_to(path)

    def _load(self, id_: int, rules_revision: int | None = None) -> Encounter:
        return Encounter(self, id_, self._on_encounter_changed, rules_revision)

    def _load_or_fall_back(self, id_: int) -> Encounter:
        """Load that encounter. If it is damaged, load the newest other one, or else make one."""
        try:
            return self._load(id_)
        except DamagedFileError:
            undamaged = self.encounter_summaries()
            if id_ in undamaged:  # so the damage is in the database itself, and not in a record
                raise
            if undamaged:
                return self._load(max(undamaged))
            with self.connection.writable_copy_if_read_only():
                return self._load(self.new_encounter(FIRST_ENCOUNTER))

    def _unplayed_copy(self, id_: int, name: str) -> list[FightRecord]:
        encounter = self.get_encounter(id_)
        fight = with_turns_reset(encounter.fight_before_start(), self.rulesets)
        self.history.require_games({profile.ruleset for profile in encounter.synced(fight).profiles.values()})
        info = copy_with(fight.info, name=name, notes=encounter.fight.info.notes)
        own_clocks = ClockList(clocks=tuple(clock for clock in fight.clocks.clocks if not clock.of_campaign))
        return records_of(replace(fight, info=info, clocks=own_clocks))

    def _on_history_changed(self, change: CampaignChanged) -> None:
        may_remove_encounter = not (change.keys or change.rules_changed)
        if may_remove_encounter and self.encounter.id not in self.encounter_summaries():
            self.encounter.switch_to(max(self.encounter_summaries()))
        else:
            self.encounter.on_campaign_changed(change)

    def _on_encounter_changed(self, encounter: Encounter, update: Update) -> None:
        """Keep `live_encounter` up to date, and pass the update on."""
        if update.how in ("done", "undone", "redone") and encounter.done:  # with no step, it may have left the list
            self._update_summary(encounter)
        if encounter is self.encounter and encounter.fight.is_running and encounter.id != self.live_encounter:
            was_live = self._interrupted or self.live_encounter
            self._interrupted = was_live if update.how in ("undone", "redone") and was_live != encounter.id else None
            self.live_encounter = encounter.id
        elif self._interrupted and encounter.id == self.live_encounter and not encounter.fight.is_running:
            if self.is_running(self._interrupted):
                self.live_encounter = self._interrupted
            self._interrupted = None
        to_save = self._interrupted or self.live_encounter
        if to_save is not None and to_save != self._saved_live_encounter:
            with suppress(StorageError):  # the next step reports the fault, and tries this again
                self.file.update_meta(live_encounter=to_save)
                self._saved_live_encounter = to_save
                self._update_summary(encounter)
        self.encounter_changed.emit(encounter, update)
