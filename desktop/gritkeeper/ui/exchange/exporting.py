"""Asks which statblocks to export, in which format and to where, and writes them."""

from pathlib import Path
from typing import Any

from pydantic import create_model

from gritkeeper.campaign.files.open import free_path
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.values import Value
from gritkeeper.exchange.writers.json_file import write_json
from gritkeeper.exchange.writers.markdown import write_notes
from gritkeeper.exchange.writers.spreadsheet import write_csv, write_xlsx
from gritkeeper.ui.app_context import AppContext
from gritkeeper.ui.forms.dialog import open_form
from gritkeeper.ui.forms.vocabulary import choice_field
from gritkeeper.ui.tasks.progress import run_with_progress
from gritkeeper.ui.widgets.file_dialogs import choose_file, choose_folder

_EXPORT_FORMATS = {  # each has a suffix and a writer. One with no suffix writes a folder.
    "JSON, which loses nothing": (".json", write_json),
    "Excel workbook": (".xlsx", write_xlsx),
    "CSV": (".csv", write_csv),
    "Markdown notes, for Obsidian": ("", write_notes),
}


class Exporter:
    def __init__(self, app: AppContext) -> None:
        self._app = app

    def _export_choices(self) -> dict[str, list[int]]:
        """Return the keys of each set of statblocks that can be exported, by its label. The first is the default."""
        statblocks, screen = self._app.campaign.statblocks, self._app.current_screen
        bestiary, party, listed = sorted(statblocks.bestiary), list(statblocks.party), screen.listed_statblocks
        choices = {"The bestiary and the party": sorted(bestiary + party), "The bestiary": bestiary, "The party": party}
        if listed is not None:
            selected = {"The selected statblocks": screen.selected}
            choices = selected | choices if len(screen.selected) > 1 else choices | selected
            if len(listed) < len(bestiary):
                choices["The search results"] = listed
        return {f"{name} ({len(keys):,})": keys for name, keys in choices.items() if keys}

    def ask_export(self) -> None:
        def ask_path(answer: Any) -> None:
            self._ask_export_path(choices[answer.which], answer.format)

        self._app.current_screen.leave()
        choices = self._export_choices()
        if not choices:
            self._app.current_screen.notify("There are no statblocks to export yet.")
            return
        which, format_ = choice_field("Which", choices), choice_field("As", _EXPORT_FORMATS)
        model = create_model("Export", __base__=Value, which=which, format=format_)
        open_form(self._app.window, "Export statblocks", model, {}, ask_path, "Export…")

    def _ask_export_path(self, keys: list[int], format_name: str) -> None:
        app, name = self._app, f"{self._app.campaign.name} statblocks"
        suffix, write = _EXPORT_FORMATS[format_name]

        def export(chosen: Path) -> None:
            path = chosen if suffix else free_path(chosen, name, "")
            if run_with_progress(app.window, "Exporting…", write(app.campaign, keys, path), len(keys)):
                app.current_screen.notify(f"Exported {pluralize(len(keys), 'statblock')} to {path}")

        def try_export(chosen: Path) -> None:
            app.current_screen.attempt(lambda: export(chosen))

        if suffix:
            start = free_path(Path.home(), name, suffix)
            choose_file(app.window, "Export", start, f"{format_name} (*{suffix})", try_export)
        else:
            choose_folder(app.window, "Where the folder of notes goes", try_export)
