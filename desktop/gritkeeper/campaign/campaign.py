"""An open campaign. A change is worked out, committed, and only then swapped in and announced."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from gritkeeper.campaign.rulebook import Rulebook
from gritkeeper.campaign.validating import validating
from gritkeeper.campaign.wear import WearHistory, wear_in
from gritkeeper.domain.commands.command import Command, set_up
from gritkeeper.domain.fight import Fight, Heading
from gritkeeper.domain.play import Play
from gritkeeper.domain.receipt import Line
from gritkeeper.domain.records import Change, Json, changes, records_of, restored
from gritkeeper.domain.rules import Game, Games, Rules
from gritkeeper.domain.values import Refusal
from gritkeeper.rulesets import RULESETS

if TYPE_CHECKING:
    from gritkeeper.storage.campaign_file import CampaignFile


@dataclass(frozen=True)
class Update:
    how: Literal["done", "undone", "redone", "opened", "revised"]
    label: str = ""
    entry: int = 0
    lines: Sequence[Line] = ()
    touched: frozenset[int] = frozenset()  # combatants whose records changed


class Campaign:
    encounter: int  # the open one; the rest of these are about it
    fight: Fight
    wear: WearHistory
    done: int  # how many of its log's entries stand
    undo_label: str | None
    redo_label: str | None

    def __init__(self, file: "CampaignFile") -> None:
        self._file = file
        self.path = file.connection.path
        self.listeners: list[Callable[[Update], None]] = []
        cover = file.cover()
        self.name, self.is_demo = cover.name, cover.demo
        self.rulebook = Rulebook(file, cover.rules_revision, lambda: self._announce(Update("revised")))
        self._load(cover.open_encounter, remember=False)

    @property
    def rules(self) -> Rules:
        return self.rulebook.rules

    @property
    def games(self) -> Games:
        return self.rulebook.games

    def games_in_play(self) -> list[Game]:
        """Those of the open fight; with nobody in it, the campaign's own."""
        present = {profile.ruleset for profile in self.fight.profiles.values()} or {self.rules.ruleset}
        return [self.games[id_] for id_ in RULESETS if id_ in present]

    def known_types(self, *more: Game) -> list[str]:
        own = (type_ for game in (*self.games_in_play(), *more) for type_ in game.own_types)
        return list(dict.fromkeys((*self.rules.damage_types, *own)))

    def game(self, who: int) -> Game:
        return self.games[self.fight.profiles[who].ruleset]

    def preview(self, command: Command) -> Play:
        """What `execute` would do."""
        play = Play(self.fight, self.games)
        command.play(play)
        return play

    def execute(self, command: Command) -> Update:
        play = Play(self.fight, self.games)
        label = command.play(play)
        changed, number = changes(self.fight, play.fight), self.done + 1
        self._file.append(
            self.encounter,
            number,
            label=label,
            wears=bool(wear_in(number, play.lines)),
            rules_revision=self.rulebook.revision,
            command={type(command).__name__: command.model_dump(mode="json")},
            lines=[line.model_dump(mode="json", exclude_defaults=True) for line in play.lines],
            changes=changed,
        )
        self.fight, self.done = play.fight, number
        self.undo_label, self.redo_label = label, None
        self.wear.add(number, play.lines)
        return self._announce(Update("done", label, number, play.lines, _touched(changed)))

    def undo(self) -> Update:
        return self._wind(self.done, "undone")

    def redo(self) -> Update:
        return self._wind(self.done + 1, "redone")

    def _wind(self, number: int, how: Literal["undone", "redone"]) -> Update:
        """Puts stored records back. No rule runs again, and no die is rolled again."""
        back = how == "undone"
        entry = self._file.entry(self.encounter, number)
        if entry is None:
            raise Refusal(f"Nothing to {'undo' if back else 'redo'}.")
        changed = [Change(*change) for change in entry.changes]
        records = [change.old if back else change.new for change in changed]
        with validating(self.path):
            fight, lines = restored(self.fight, records, RULESETS), _lines(entry.lines)
        done = number - back
        labels = self._labels(self.encounter, done)
        self._file.wind_to(self.encounter, done, records)
        self.fight, self.done = fight, done
        self.undo_label, self.redo_label = labels
        if back:
            self.wear.drop(number)
        else:
            self.wear.add(number, lines)
        return self._announce(Update(how, entry.label, number, lines, _touched(changed)))

    def log(self, entries: range) -> list[tuple[int, list[Line]]]:
        with validating(self.path):
            return [(number, _lines(lines)) for number, lines in self._file.lines(self.encounter, entries)]

    def encounters(self) -> dict[int, str]:
        return {id_: heading["name"] for id_, heading in self._file.headings().items()}

    def new_encounter(self, name: str, setup: Sequence[Command] = ()) -> None:
        self.open_encounter(self._file.add_encounter(records_of(set_up(name, setup, self.games))))

    def open_encounter(self, encounter: int) -> None:
        self._load(encounter, remember=True)
        self._announce(Update("opened"))

    def save_copy(self, path: Path) -> None:
        self._file.connection.copy_to(path)

    def close(self) -> None:
        self._file.connection.close()

    def _load(self, encounter: int, remember: bool) -> None:
        done, wear = self._file.done(encounter), WearHistory()
        with validating(self.path):
            fight = restored(Fight(Heading(name="")), self._file.records(encounter), RULESETS)
            for id_ in {profile.ruleset for profile in fight.profiles.values()} | {self.rules.ruleset}:
                _ = self.games[id_]  # reads its house rules
            for number, lines in self._file.lines(encounter, range(1, done + 1), only_wear=True):
                wear.add(number, _lines(lines))
        labels = self._labels(encounter, done)
        if remember:
            self._file.set_open_encounter(encounter)
        self.encounter, self.fight, self.done, self.wear = encounter, fight, done, wear
        self.undo_label, self.redo_label = labels

    def _labels(self, encounter: int, done: int) -> tuple[str | None, str | None]:
        last, following = self._file.entry(encounter, done), self._file.entry(encounter, done + 1)
        return last.label if last else None, following.label if following else None

    def _announce(self, update: Update) -> Update:
        for listener in self.listeners:
            listener(update)
        return update


def _lines(stored: list[Json]) -> list[Line]:
    return [Line.model_validate(line) for line in stored]


def _touched(changed: list[Change]) -> frozenset[int]:
    return frozenset(change.who for change in changed if change.who)
