"""The ways in to an import, an export, or a copy to another campaign or ruleset."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import create_model
from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.bestiary.starters import starters_file
from gritkeeper.campaign.files.open import free_path
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.values import Value
from gritkeeper.exchange.importer.messages import IMPORT_SUFFIXES
from gritkeeper.exchange.writers.json_file import json_pieces, write_json
from gritkeeper.exchange.writers.markdown import write_notes
from gritkeeper.exchange.writers.spreadsheet import write_csv, write_xlsx
from gritkeeper.storage.rows import CampaignEdit
from gritkeeper.ui.app_context import AppContext
from gritkeeper.ui.exchange.import_dialog import ImportDialog
from gritkeeper.ui.forms.dialog import ask
from gritkeeper.ui.forms.vocabulary import choice_field, ruleset_field
from gritkeeper.ui.recovery.backup_scheduler import BackupScheduler
from gritkeeper.ui.tasks.progress import run_with_progress
from gritkeeper.ui.widgets.basic import tell
from gritkeeper.ui.widgets.file_dialogs import choose_file, choose_files, choose_folder

_KINDS = f"Statblocks ({' '.join(f'*{suffix}' for suffix in IMPORT_SUFFIXES)});;All files (*)"
_FORMATS = {
    "JSON, which loses nothing": (".json", write_json),
    "Excel workbook": (".xlsx", write_xlsx),
    "CSV": (".csv", write_csv),
    "Markdown notes, for Obsidian": ("", write_notes),
}


class ImportExportController:
    def __init__(self, app: AppContext) -> None:
        self._app = app

    def ask_files(self) -> None:
        choose_files(self._app.window, "Import statblocks", _KINDS, self.import_files)

    def ask_party(self) -> None:
        def then(paths: Sequence[Path]) -> None:
            self._preview(paths, "Import into the party", as_party=True)

        choose_files(self._app.window, "Import characters", _KINDS, then)

    def ask_folder(self) -> None:
        choose_folder(self._app.window, "Import a folder of notes", lambda folder: self.import_files([folder]))

    def paste(self) -> None:
        if (text := QApplication.clipboard().text()).strip():
            self._preview([text], "Import what was pasted")
        else:
            self._app.current_screen.notify("Copy some rows in a spreadsheet first, with their headings.")

    def starters(self) -> None:
        def then(answer: Any) -> None:
            self._preview([starters_file(answer.ruleset)], "Import the starter bestiary and party")

        campaign = self._app.campaign
        model = create_model("Starters", __base__=Value, ruleset=ruleset_field(campaign.rulesets, "Game", 6))
        ask(self._app.window, "Starter bestiary and party", model, {"ruleset": campaign.rules.ruleset}, then, "Preview")

    def import_files(self, paths: Sequence[Path]) -> None:
        self._preview(paths, f"Import {paths[0].name if len(paths) == 1 else pluralize(len(paths), 'file')}")

    def _preview(
        self, sources: Sequence[Path | str], title: str, convert_to: str | None = None, as_party: bool = False
    ) -> None:
        self._app.current_screen.leave()
        dialog = ImportDialog(self._app.window, self._app.campaign, sources, title, convert_to, as_party)
        dialog.backup_scheduler = self._app.backup_scheduler
        dialog.imported.connect(lambda edit: self._show(edit))  # a bound method would not keep this object alive
        dialog.open()

    def _show(self, amending: CampaignEdit) -> None:
        """On a screen whose undo takes it back."""
        app, creatures = self._app, [each.summary.key for each in amending.put if not each.in_party]
        members = len(amending.put) - len(creatures)
        if members and (not creatures or app.current_screen.name == "party"):
            app.show_screen("party")
        else:
            app.show_statblocks(creatures[:1])
        said = [f"{len(creatures):,} into the bestiary"] * bool(creatures) + [f"{members} into the party"] * bool(
            members
        )
        app.current_screen.notify(f"Imported {' and '.join(said)}. Undo removes them.")

    def _choices(self) -> dict[str, list[int]]:
        app = self._app
        bestiary, party = sorted(app.campaign.statblocks.bestiary), list(app.campaign.statblocks.party)
        choices = {"The bestiary and the party": sorted(bestiary + party), "The bestiary": bestiary, "The party": party}
        selected, listed = app.current_screen.selected, app.current_screen.listed_statblocks
        if listed is not None:
            first = {"The selected statblocks": selected} if len(selected) > 1 else {}
            choices = (
                first
                | choices
                | {"The selected statblocks": selected, "The search results": listed * (len(listed) < len(bestiary))}
            )
        return {f"{name} ({len(keys):,})": keys for name, keys in choices.items() if keys}

    def export(self) -> None:
        app = self._app
        app.current_screen.leave()
        if not (choices := self._choices()):
            app.current_screen.notify("There are no statblocks to export yet.")
            return

        def then(answer: Any) -> None:
            suffix, write = _FORMATS[answer.format]
            keys, name = choices[answer.whom], f"{app.campaign.name} statblocks"

            def save(path: Path) -> None:
                path = path if suffix else free_path(path, name, "")
                if run_with_progress(app.window, "Exporting…", write(app.campaign, keys, path), len(keys)):
                    app.current_screen.notify(f"Exported {pluralize(len(keys), 'statblock')} to {path}")

            def chosen(path: Path) -> None:
                app.current_screen.attempt(partial(save, path))

            if suffix:
                choose_file(
                    app.window, "Export", free_path(Path.home(), name, suffix), f"{answer.format} (*{suffix})", chosen
                )
            else:
                choose_folder(app.window, "Where the folder of notes goes", chosen)

        model = create_model(
            "Export", __base__=Value, whom=choice_field("Which", choices), format=choice_field("As", _FORMATS)
        )
        ask(app.window, "Export statblocks", model, {}, then, "Export…")

    def copy(self) -> None:
        """Through our own JSON, so that the import's preview shows what a conversion guesses."""
        app = self._app
        app.current_screen.leave()
        keys = app.current_screen.selected
        others = [each for each in app.files.summaries() if not each.error and each.path != app.campaign.path]
        places: Mapping[str, Path | None] = {"This campaign": None} | {
            f"{at}. {each.name}": each.path for at, each in enumerate(others, 1)
        }

        def then(answer: Any) -> None:
            text: list[str] = []

            def gather() -> Iterator[int]:
                for piece in json_pieces(app.campaign, keys):
                    text.append(piece)
                    yield len(text)

            if run_with_progress(app.window, "Copying…", gather(), len(keys)):
                convert_to = answer.ruleset if answer.ruleset != first else None
                self._copy_into(places[answer.campaign], "".join(text), pluralize(len(keys), "statblock"), convert_to)

        first = app.campaign.statblocks.get(keys[0]).profile.ruleset
        ruleset = ruleset_field(app.campaign.rulesets, "Ruleset", 6)
        model = create_model("Copy", __base__=Value, campaign=choice_field("Campaign", places), ruleset=ruleset)
        ask(app.window, f"Copy {pluralize(len(keys), 'statblock')} to", model, {"ruleset": first}, then, "Preview")

    def _copy_into(self, path: Path | None, text: str, what: str, convert_to: str | None) -> None:
        if path is None:
            self._preview([text], f"Copy {what}", convert_to)
            return
        other = self._app.files.load(path)
        dialog = ImportDialog(self._app.window, other, [text], f"Copy {what} to {other.name}", convert_to)
        dialog.accepted.connect(lambda: self._app.current_screen.notify(f"Copied to {other.name}."))
        dialog.backup_scheduler = scheduler = BackupScheduler(
            dialog, other, path, self._app.files.data_folder, lambda error: tell(dialog, str(error))
        )
        dialog.finished.connect(lambda: scheduler.close())
        dialog.finished.connect(lambda: other.close())
        dialog.open()
