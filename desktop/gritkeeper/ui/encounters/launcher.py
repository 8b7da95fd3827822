"""What is asked about an encounter as a whole, from the Fight screen or the Encounters screen."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.files.open import free_path
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.encounter import RenameFight, WriteNotes
from gritkeeper.domain.values import FormField, Name, Notes, Value
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.ui.fight.dispute_dialog import DisputeDialog
from gritkeeper.ui.fight.end_dialog import EndDialog
from gritkeeper.ui.forms.dialog import ask, ask_name
from gritkeeper.ui.tasks.progress import work
from gritkeeper.ui.widgets.file_dialogs import choose_file

if TYPE_CHECKING:
    from gritkeeper.ui.encounters.screen import EncountersScreen
    from gritkeeper.ui.fight.screen import FightScreen


class _New(Value):
    name: Annotated[Name, FormField("Name", width=6)]
    party: Annotated[bool, FormField("The party is in it")] = True


class EncounterNotes(Value):
    notes: Annotated[Notes, FormField("Notes", lines=4)] = ""


def write_notes(encounter: Encounter, answer: EncounterNotes) -> None:
    if answer.notes != encounter.fight.info.notes:
        encounter.execute(WriteNotes(notes=answer.notes))


class EncounterDialogs:
    def __init__(self, host: "FightScreen | EncountersScreen") -> None:
        host.leave()
        self._host, self._encounter, self._heading = host, host.encounter, host.encounter.fight.info

    def new(self) -> None:
        def then(answer: _New) -> None:
            self._host.show_encounter(campaign.new_encounter(answer.name, with_party=answer.party))

        campaign = self._encounter.campaign
        ask(self._host, "New encounter", _New, {"name": f"Encounter {len(campaign.outlines()) + 1}"}, then, "Create")

    def duplicate(self) -> None:
        def then(name: str) -> None:
            self._host.show_encounter(self._encounter.campaign.duplicate_encounter(self._encounter.id, name))

        ask_name(self._host, "Duplicate, as it was before it began", f"{self._heading.name} (copy)", then, "Duplicate")

    def rename(self) -> None:
        def then(name: str) -> None:
            self._encounter.execute(RenameFight(name=name))

        ask_name(self._host, "Rename encounter", self._heading.name, then, "Rename")

    def notes(self) -> None:
        start = {"notes": self._heading.notes}
        ask(self._host, self._heading.name, EncounterNotes, start, partial(write_notes, self._encounter), "Save")

    def end(self) -> None:
        if carry_over.disputed(self._encounter):
            first = DisputeDialog(self._host, self._encounter)
            first.accepted.connect(lambda: self.end())
            first.open()
        else:
            EndDialog(self._host, self._encounter).open()

    def export_log(self, suffix: str) -> None:
        from gritkeeper.exchange.writers.log import write_log_csv, write_log_markdown

        write = partial(write_log_csv if suffix == ".csv" else write_log_markdown, self._encounter)
        self._export("Export your log, with its secrets", self._heading.name, suffix, write, 3 * self._encounter.done)

    def export_player_log(self, suffix: str) -> None:
        from gritkeeper.exchange.writers.log import write_player_log_csv, write_player_log_markdown

        preferences, writer = (
            self._host.preferences,
            write_player_log_csv if suffix == ".csv" else write_player_log_markdown,
        )
        write = partial(writer, self._encounter, Disclosure(preferences.enemy_health, preferences.enemy_defences))
        # The file's name must not give the encounter's away.
        self._export("Export the players' log", "Fight log", suffix, write, self._encounter.done)

    def _export(self, title: str, name: str, suffix: str, write: Callable[[Path], Iterator[int]], steps: int) -> None:
        def save(path: Path) -> None:
            if work(host, "Writing the log…", write(path), steps):
                host.notify(f"Saved {path}")

        host, kind = self._host, "CSV" if suffix == ".csv" else "Markdown"
        start = free_path(Path.home(), name, suffix)
        choose_file(host, title, start, f"{kind} (*{suffix})", lambda path: host.attempt(partial(save, path)))
