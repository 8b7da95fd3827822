"""The dialogs that create, copy or rename an encounter, edit its notes, or export its log."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.files.open import free_path
from gritkeeper.domain.commands.encounter import RenameFight, WriteNotes
from gritkeeper.domain.values import FormField, Name, Notes, Value
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.ui.forms.dialog import ask_name, open_form
from gritkeeper.ui.screen import EncounterScreen
from gritkeeper.ui.tasks.progress import run_with_progress
from gritkeeper.ui.widgets.file_dialogs import choose_file


class _NewEncounter(Value):
    name: Annotated[Name, FormField("Name", width=6)]
    party: Annotated[bool, FormField("The party is in it")] = True


class EncounterNotes(Value):
    notes: Annotated[Notes, FormField("Notes", lines=3)] = ""


def write_notes(encounter: Encounter, answer: EncounterNotes) -> None:
    if answer.notes != encounter.fight.info.notes:
        encounter.execute(WriteNotes(notes=answer.notes))


class EncounterDialogs:
    def __init__(self, screen: EncounterScreen) -> None:
        screen.leave()
        self._screen, self._encounter, self._info = screen, screen.encounter, screen.encounter.fight.info

    def new(self) -> None:
        def create(answer: _NewEncounter) -> None:
            self._screen.show_encounter(campaign.new_encounter(answer.name, (), answer.party, self._screen.chapter))

        campaign = self._screen.campaign
        values = {"name": f"Encounter {len(campaign.encounter_summaries()) + 1}"}
        open_form(self._screen, "New encounter", _NewEncounter, values, create, "Create")

    def duplicate(self) -> None:
        def create_copy(name: str) -> None:
            self._screen.show_encounter(self._screen.campaign.duplicate_encounter(self._encounter.id, name))

        title = "Duplicate, as it was before it began"
        ask_name(self._screen, title, f"{self._info.name} (copy)", create_copy, "Duplicate")

    def rename(self) -> None:
        def save(name: str) -> None:
            self._encounter.execute(RenameFight(name=name))

        ask_name(self._screen, "Rename encounter", self._info.name, save, "Rename")

    def edit_notes(self) -> None:
        values = {"notes": self._info.notes}
        open_form(self._screen, self._info.name, EncounterNotes, values, partial(write_notes, self._encounter), "Save")

    def export_log(self, suffix: str) -> None:
        from gritkeeper.exchange.writers.log import write_log_csv, write_log_markdown

        write = partial(write_log_csv if suffix == ".csv" else write_log_markdown, self._encounter)
        # The progress bar assumes about three rows for each entry of the log.
        self._export("Export your log, with its secrets", self._info.name, suffix, write, 3 * self._encounter.done)

    def export_player_log(self, suffix: str) -> None:
        from gritkeeper.exchange.writers.log import write_player_log_csv, write_player_log_markdown

        preferences = self._screen.context.preferences
        writer = write_player_log_csv if suffix == ".csv" else write_player_log_markdown
        write = partial(writer, self._encounter, Disclosure(preferences.enemy_health, preferences.enemy_defences))
        # The file's name must not reveal the encounter's name.
        self._export("Export the players' log", "Fight log", suffix, write, self._encounter.done)

    def _export(self, title: str, name: str, suffix: str, write: Callable[[Path], Iterator[int]], steps: int) -> None:
        def save(path: Path) -> None:
            if run_with_progress(screen, "Writing the log…", write(path), steps):
                screen.notify(f"Saved {path}")

        screen, file_filter = self._screen, "CSV (*.csv)" if suffix == ".csv" else "Markdown (*.md)"
        default = free_path(Path.home(), name, suffix)
        choose_file(screen, title, default, file_filter, lambda path: screen.attempt(partial(save, path)))
