"""One encounter and its history. A change is worked out, committed, and only then swapped in and announced."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import TYPE_CHECKING

from gritkeeper.campaign import carrying
from gritkeeper.campaign.history import Amended, How
from gritkeeper.campaign.log import Entry, Following, Handed, Log
from gritkeeper.campaign.salvage import sound_fight, without
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.campaign.validating import validating
from gritkeeper.domain.commands.command import Command
from gritkeeper.domain.fight import Fight
from gritkeeper.domain.following import followed
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.records import Change, Json, Record, as_they_were, changes, restored
from gritkeeper.domain.rules import Games
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.rulesets import RULESETS
from gritkeeper.storage.filing import Amending

if TYPE_CHECKING:
    from gritkeeper.campaign.campaign import Campaign
    from gritkeeper.campaign.correcting import Replay
    from gritkeeper.storage.campaign_file import CampaignFile

Labels = tuple[str | None, str | None]


class Encounter(Scene):
    """`stored` is what the file holds. Until it begins, `fight` is that with the present statblocks laid over it."""

    stored: Fight
    aside: frozenset[int]  # combatants whose records are damaged
    undo_label: str | None
    redo_label: str | None
    volley: Json | None  # the attacks that the window still has to make, in its own terms

    def __init__(self, campaign: "Campaign", file: "CampaignFile", id_: int, rules_revision: int | None = None) -> None:
        """It plays under the campaign's rules, unless another revision is given."""
        super().__init__(campaign)
        self._file, self._revision = file, rules_revision
        self._own_games = None if rules_revision is None else campaign.history.revision(rules_revision)[1]
        self._load(id_)

    @property
    def games(self) -> Games:
        return self.campaign.games if self._own_games is None else self._own_games

    @property
    def log(self) -> Log:
        return Log(self._file, self.campaign.flaws, self.id, self.done)

    def turn_to(self, id_: int) -> None:
        self._load(id_, remember=not self._file.connection.is_read_only)
        self._announce(Update("opened"))

    def save_volley(self, volley: Json | None) -> None:
        """Keep the value across restarts. It is no undo step, and nothing is written if it is unchanged."""
        if volley != self.volley:
            self._file.set_volley(self.id, volley)
            self.volley = deepcopy(volley)

    def follow(self, amended: Amended) -> None:
        before, self.fight = self.fight, self.followed(self.stored)
        if amended.revised or self.fight != before:
            self._announce(Update("revised"))

    def execute(self, command: Command, stored: Mapping[int, Statblock] = {}) -> Update:
        """`stored` are statblocks, by key, that go into the campaign in the same step."""
        play, label = self._play(command)
        stored = {**carrying.home(self, play.fight), **stored}
        before = self.campaign.statblocks.read(stored)
        # Even one that is unchanged: after a correction it may not be.
        handed = [Handed(key, before.get(key), after) for key, after in stored.items()]
        has_followed = self.fight is not self.stored and self.fight != self.stored
        following = [Following(self.stored.order.last_id, self._statblocks_of(self.stored))] if has_followed else []
        changed, revision = changes(self.stored, play.fight), self._revision or self.campaign.history.rules_revision
        entry = Entry(label, revision, command, play.lines, changed, play.handover, following, handed)
        also = self._amending({key: after for key, was, after in handed if after != was})
        self._file.append(self.id, self.done, [entry.as_row()], _new(changed), also)
        self.wear.add(self.done + 1, play.lines)
        self._stand_at(play.fight, self.done + 1, (label, None), also)
        return self._announce(Update("done", label, self.done, play.lines, _touched(changed)))

    def correct(self, replay: "Replay") -> Update:
        if replay.start is not self.stored:
            raise Refusal("The fight has moved on since that was worked out.")
        changed = changes(self.stored, replay.fight)
        summary = Entry(replay.label, self.campaign.history.rules_revision, None, (), changed, handed=replay.handed)
        rows = [entry.as_row() for entry in (*replay.entries, summary)]
        also = self._amending({key: after for key, _, after in replay.handed})
        self._file.append(self.id, self.done, rows, _new(changed), also, superseding=replay.first)
        self.wear.drop(replay.first)
        for number, entry in enumerate(replay.entries, self.done + 1):
            self.wear.add(number, entry.lines)
        self._stand_at(replay.fight, self.done + len(rows), (replay.label, None), also)
        return self._announce(Update("done", replay.label, self.done, (), frozenset(self.fight.profiles), True))

    def undo(self) -> Update:
        return self._wind(back=True)

    def redo(self) -> Update:
        return self._wind(back=False)

    def _wind(self, back: bool) -> Update:
        """Puts stored records back. No rule runs again, and no die is rolled again."""
        row = (self._file.entries.numbered if back else self._file.entries.undone)(self.id, self.done)
        if row is None:
            raise Refusal(f"Nothing to {'undo' if back else 'redo'}.")
        with validating(self.campaign.path):
            entry = Entry.of_row(row)
            records = [change.old if back else change.new for change in entry.changes]
            fight = self.restored(self.stored, records)
        stored = carrying.wound(self.campaign.statblocks, entry.handed, back)
        done, is_correction = row.follows if back else row.number, entry.command is None
        labels, also = self._labels(self.id, done), self._amending(stored, "taking back " * back)
        wear = Log(self._file, self.campaign.flaws, self.id, done).wear() if is_correction else self.wear
        self._file.wind_to(self.id, done, records, also)
        self.wear = wear
        self.wear.drop(row.number) if back else self.wear.add(row.number, entry.lines)
        self._stand_at(fight, done, labels, also)
        touched = frozenset(self.fight.profiles) if fight.prepared or is_correction else _touched(entry.changes)
        how: How = "undone" if back else "redone"
        return self._announce(Update(how, entry.label, row.number, entry.lines, touched, is_correction))

    def _amending(self, stored: Mapping[int, Statblock | None], how: str = "") -> tuple[int, Amending] | None:
        """In the campaign's history it is named for what undoing it there does, which leaves the fight as it is."""
        if not stored:
            return None
        what = "the party's hurts" if all(each and each.in_party for each in stored.values()) else "what was saved"
        label = f"{how}{what} from {self.fight.heading.name}"
        return self.campaign.history.done, self.campaign.statblocks.amending(label, stored)

    def _stand_at(self, fight: Fight, done: int, labels: Labels, also: tuple[int, Amending] | None) -> None:
        self.stored, self.done = fight, done
        self.undo_label, self.redo_label = labels
        if also:
            self.campaign.take_note(also[1], self)
        self.fight = self.followed(fight)

    def _announce(self, update: Update) -> Update:
        self.campaign.on_encounter_changed(self, update)
        return super()._announce(update)

    def restored(self, fight: Fight, records: Iterable[Record]) -> Fight:
        """A copy with these records put in, but for those of combatants who are set aside."""
        sound = (record for record in records if record.who not in self.aside)
        return without(restored(fight, sound, RULESETS), self.aside)

    def as_it_stood(self, after: int) -> Fight:
        """After the entry of that number."""
        with validating(self.campaign.path):
            return self.restored(self.stored, as_they_were(self.log.changes_backwards(after)))

    def before_it_began(self) -> Fight:
        fight = self.stored
        with validating(self.campaign.path):
            for changed in self.log.changes_backwards():
                if fight.prepared:
                    break
                fight = self.restored(fight, [change.old for change in changed])
        return fight

    def as_it_entered(self, who: int) -> Profile:
        """When the fight began, or when it joined."""
        fight = self.fight
        with validating(self.campaign.path):
            for changed in self.log.changes_backwards():
                earlier = self.restored(fight, [change.old for change in changed])
                if earlier.prepared or who not in earlier.profiles:
                    break
                fight = earlier
        return fight.profiles[who]

    def followed(self, fight: Fight) -> Fight:
        if not fight.prepared or not (fight.origins or fight.heading.with_party):
            return fight
        return followed(fight, self.games, self._statblocks_of(fight))

    def _statblocks_of(self, fight: Fight) -> dict[int, Statblock]:
        return self.campaign.statblocks.read(
            {origin.key for origin in fight.origins.values()}, fight.heading.with_party
        )

    def _load(self, id_: int, remember: bool = False) -> None:
        row, flaws = self._file.encounter(id_), self.campaign.flaws
        done = row.done
        with validating(self.campaign.path):
            stored, aside = sound_fight(self._file.records(id_), self.games, flaws)
        fight, wear, labels = self.followed(stored), Log(self._file, flaws, id_, done).wear(), self._labels(id_, done)
        if remember:
            self._file.set_open_encounter(id_)
        self.id, self.stored, self.aside, self.fight, self.done, self.wear = id_, stored, aside, fight, done, wear
        self.undo_label, self.redo_label = labels
        self.volley = row.volley if isinstance(row.volley, dict) else None

    def _labels(self, id_: int, done: int) -> Labels:
        last, following = self._file.entries.numbered(id_, done), self._file.entries.undone(id_, done)
        return last.label if last else None, following.label if following else None


def _new(changed: list[Change]) -> list[Record]:
    return [change.new for change in changed]


def _touched(changed: list[Change]) -> frozenset[int]:
    return frozenset(change.who for change in changed if change.who)
