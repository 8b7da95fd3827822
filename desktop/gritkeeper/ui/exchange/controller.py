"""Asks what to import, export, or copy to another campaign or ruleset, and starts the work."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import create_model
from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.bestiary.starters import starters_file
from gritkeeper.campaign.files.open import free_path
from gritkeeper.campaign.games.shipped import SHIPPED_GAMES, shipped_definition
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.values import FormField, Value
from gritkeeper.exchange.importer.games import ruleset_choices
from gritkeeper.exchange.importer.messages import IMPORT_SUFFIXES
from gritkeeper.exchange.writers.json_file import json_pieces, write_json
from gritkeeper.exchange.writers.markdown import write_notes
from gritkeeper.exchange.writers.spreadsheet import write_csv, write_xlsx
from gritkeeper.storage.paths import resolved
from gritkeeper.storage.values import CampaignEdit
from gritkeeper.ui.app_context import AppContext
from gritkeeper.ui.exchange.import_dialog import ImportDialog
from gritkeeper.ui.forms.dialog import open_form
from gritkeeper.ui.forms.vocabulary import choice_annotation, choice_field
from gritkeeper.ui.recovery.backup_scheduler import BackupScheduler
from gritkeeper.ui.tasks.progress import run_with_progress
from gritkeeper.ui.widgets.dialogs import show_message_box
from gritkeeper.ui.widgets.file_dialogs import choose_file, choose_files, choose_folder

_GAME_SUFFIX = ".toml"
_PATTERNS = " ".join(f"*{suffix}" for suffix in IMPORT_SUFFIXES)
_FILE_FILTER = f"Statblocks ({_PATTERNS});;All files (*)"
_EXPORT_FORMATS = {  # each has a suffix and a writer. One with no suffix writes a folder.
    "JSON, which loses nothing": (".json", write_json),
    "Excel workbook": (".xlsx", write_xlsx),
    "CSV": (".csv", write_csv),
    "Markdown notes, for Obsidian": ("", write_notes),
}


class ImportExportController:
    def __init__(self, app: AppContext) -> None:
        self._app = app

    def ask_files(self) -> None:
        choose_files(
            self._app.window,
            "Import statblocks",
            f"Statblocks and games ({_PATTERNS} *{_GAME_SUFFIX});;All files (*)",
            self.import_files,
        )

    def ask_party_files(self) -> None:
        def preview(paths: Sequence[Path]) -> None:
            self._preview(paths, "Import into the party", as_party=True)

        choose_files(self._app.window, "Import characters", _FILE_FILTER, preview)

    def ask_folder(self) -> None:
        choose_folder(self._app.window, "Import a folder of notes", lambda folder: self.import_files([folder]))

    def paste(self) -> None:
        if (text := QApplication.clipboard().text()).strip():
            self._preview([text], "Import what was pasted")
        else:
            self._app.current_screen.notify("Copy some rows in a spreadsheet first, with their headings.")

    def ask_starters(self) -> None:
        def preview(answer: Any) -> None:
            # The starters are written for the shipped version, and the campaign may have changed its own.
            games = [shipped_definition(answer.ruleset)] if answer.ruleset in SHIPPED_GAMES else []
            self._preview([starters_file(answer.ruleset)], "Import the starter bestiary and party", games=games)

        window, campaign = self._app.window, self._app.campaign
        names = {id_: name for name, id_ in ruleset_choices(campaign.rules).items() if starters_file(id_).exists()}
        model = create_model("Starters", __base__=Value, ruleset=choice_annotation(names, FormField("Game", width=6)))
        initial = {"ruleset": campaign.rules.ruleset} if campaign.rules.ruleset in names else {}
        open_form(window, "Starter bestiary and party", model, initial, preview, "Preview")

    def import_game(self, path: Path | None = None) -> None:
        from gritkeeper.ui.game_files.commands import import_game

        app, done = self._app, self._app.campaign.history.done

        def on_saved(id_: str) -> None:
            if app.campaign.history.done != done:
                app.show_screen("rules")
                app.campaign.notify(f"Imported {app.campaign.rulesets[id_].name}. Undo takes that back.")

        app.current_screen.leave()
        import_game(app.window, app.campaign, on_saved, path)

    def import_files(self, paths: Sequence[Path]) -> None:
        if len(paths) == 1 and paths[0].suffix.lower() == _GAME_SUFFIX:
            self.import_game(paths[0])
            return
        self._preview(paths, f"Import {paths[0].name if len(paths) == 1 else pluralize(len(paths), 'file')}")

    def _preview(
        self,
        sources: Sequence[Path | str],
        title: str,
        convert_to: str | None = None,
        as_party: bool = False,
        games: Sequence[JsonObject] = (),
    ) -> None:
        self._app.current_screen.leave()
        dialog = ImportDialog(self._app.window, self._app.campaign, sources, title, convert_to, as_party, games)
        dialog.backup_scheduler = self._app.backup_scheduler
        dialog.imported.connect(lambda edit: self._show_imported(edit))  # unlike a bound method, it keeps `self` alive
        dialog.open()

    def _show_imported(self, edit: CampaignEdit) -> None:
        """Go to the Party or Bestiary screen, where the new statblocks are listed and Undo removes them."""
        app = self._app
        bestiary_keys = [record.summary.key for record in edit.put if not record.in_party]
        party_count = len(edit.put) - len(bestiary_keys)
        if party_count and (not bestiary_keys or app.current_screen.name == "party"):
            app.show_screen("party")
        else:
            app.show_statblocks(bestiary_keys[:1])
        counts = [f"{len(bestiary_keys):,} into the bestiary"] if bestiary_keys else []
        if party_count:
            counts.append(f"{party_count} into the party")
        app.current_screen.notify(f"Imported {' and '.join(counts)}. Undo removes them.")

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

    def ask_copy(self) -> None:
        """Copy the selection as a JSON export and import, so that the preview shows what a conversion guesses."""
        app = self._app
        app.current_screen.leave()
        keys = app.current_screen.selected
        what, source_ruleset = pluralize(len(keys), "statblock"), app.campaign.statblocks.get(keys[0]).profile.ruleset
        open_path = resolved(app.campaign.path) if app.campaign.path else None
        others = [other for other in app.files.summaries() if not other.error and other.path != open_path]
        paths: dict[str, Path | None] = {"This campaign": None}
        paths |= {f"{number}. {other.name}": other.path for number, other in enumerate(others, 1)}

        def copy(answer: Any) -> None:
            pieces: list[str] = []

            def collect_json() -> Iterator[int]:
                for piece in json_pieces(app.campaign, keys):
                    pieces.append(piece)
                    yield len(pieces)

            if run_with_progress(app.window, "Copying…", collect_json(), len(keys)):
                convert_to = None if answer.ruleset == source_ruleset else answer.ruleset
                self._preview_copy(paths[answer.campaign], "".join(pieces), what, convert_to)

        names = {id_: name for name, id_ in ruleset_choices(app.campaign.rules).items()}
        ruleset = choice_annotation(names, FormField("Game", width=6))
        model = create_model("Copy", __base__=Value, campaign=choice_field("Campaign", paths), ruleset=ruleset)
        open_form(app.window, f"Copy {what} to", model, {"ruleset": source_ruleset}, copy, "Preview")

    def _preview_copy(self, path: Path | None, json_text: str, what: str, convert_to: str | None) -> None:
        if path is None:
            self._preview([json_text], f"Copy {what}", convert_to)
            return
        app, other = self._app, self._app.files.load(path)
        games = [app.campaign.games.definition(id_).to_json() for id_ in app.campaign.rules.games if id_ == convert_to]
        dialog = ImportDialog(app.window, other, [json_text], f"Copy {what} to {other.name}", convert_to, games=games)
        dialog.accepted.connect(lambda: app.current_screen.notify(f"Copied to {other.name}."))
        folder = app.files.data_folder
        scheduler = BackupScheduler(dialog, other, path, folder, lambda error: show_message_box(dialog, str(error)))
        dialog.backup_scheduler = scheduler
        dialog.finished.connect(lambda: scheduler.close())
        dialog.finished.connect(lambda: other.close())
        dialog.open()
