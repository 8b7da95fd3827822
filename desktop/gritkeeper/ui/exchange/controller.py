"""Asks what to import, export, or copy to another campaign or ruleset, and starts the work."""

from collections.abc import Iterator, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from pydantic import create_model
from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.bestiary.starters import starters_file
from gritkeeper.campaign.games.shipped import SHIPPED_GAMES, shipped_definition
from gritkeeper.campaign.long_work import Cancelled
from gritkeeper.domain.names import join_names, join_nonempty, pluralize
from gritkeeper.domain.values import FormField, Value
from gritkeeper.exchange.importer.games import ruleset_choices
from gritkeeper.exchange.importer.messages import IMPORT_SUFFIXES
from gritkeeper.exchange.parsing.read_result import Source
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.storage.paths import resolved
from gritkeeper.storage.values import CampaignEdit
from gritkeeper.ui.app_context import AppContext
from gritkeeper.ui.exchange.import_options import ImportTask
from gritkeeper.ui.exchange.joining import Destination
from gritkeeper.ui.exchange.mime_data import Pasted, read_pasted
from gritkeeper.ui.forms.dialog import open_form
from gritkeeper.ui.forms.vocabulary import choice_annotation, choice_field
from gritkeeper.ui.recovery.backup_scheduler import BackupScheduler
from gritkeeper.ui.screen import EncounterScreen
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.tasks.progress import let_window_paint, progress_on_top, run_with_progress
from gritkeeper.ui.widgets.dialogs import show_message_box
from gritkeeper.ui.widgets.file_dialogs import choose_files, choose_folder

_GAME_SUFFIX = ".toml"
_PATTERNS = " ".join(f"*{suffix}" for suffix in IMPORT_SUFFIXES)
_FILE_FILTER = f"Statblocks ({_PATTERNS});;All files (*)"


class ImportExportController:
    def __init__(self, app: AppContext) -> None:
        self._app = app
        self._consequences: list[str] = []  # the campaign's notices during an import, which its own would hide

    def ask_files(self) -> None:
        choose_files(
            self._app.window,
            "Import statblocks",
            f"Statblocks and games ({_PATTERNS} *{_GAME_SUFFIX});;All files (*)",
            self.import_files,
        )

    def ask_party_files(self) -> None:
        def preview(paths: Sequence[Path]) -> None:
            self._preview(ImportTask(paths, "Import into the party", as_party=True))

        choose_files(self._app.window, "Import characters", _FILE_FILTER, preview)

    def ask_folder(self) -> None:
        choose_folder(self._app.window, "Import a folder of notes", lambda folder: self.import_files([folder]))

    def paste(self, pasted: Pasted | None = None) -> None:
        """Preview what was dropped, or else what is on the clipboard."""
        pasted, screen = pasted or read_pasted(QApplication.clipboard().mimeData()), self._app.current_screen
        if pasted.files:
            self._app.open_or_import(pasted.files)
        elif pasted.text:
            source = Source(pasted.text, ".html" if pasted.is_html else "")
            sources = [source if pasted.is_html else pasted.text]
            task = ImportTask(sources, "Import what was pasted", pasted=source, offers_party=screen.name == "party")
            if isinstance(screen, EncounterScreen) and screen.takes_combatants:
                self._preview_for_encounter(task, screen)
            else:
                self._preview(task)
        else:
            screen.notify("Copy a statblock first: from a PDF, a web page, your notes or a spreadsheet.")

    def _preview_for_encounter(self, task: ImportTask, screen: EncounterScreen) -> None:
        """A pasted creature most likely plays the game of the last to join, as a typed one does."""
        fight, noun = screen.encounter.fight, "fight" if screen.name == "fight" else "encounter"
        latest = fight.profiles[max(fight.profiles)].ruleset if fight.profiles else ""
        ruleset = latest if latest in self._app.campaign.rulesets else ""
        task = task._replace(title=f"Add to {fight.info.name}", ruleset=ruleset)
        self._preview(task, Destination(screen.encounter, noun, screen.add_combatants))

    def ask_starters(self) -> None:
        def preview(answer: Any) -> None:
            # The starters are written for the shipped version, and the campaign may have changed its own.
            games = [shipped_definition(answer.ruleset)] if answer.ruleset in SHIPPED_GAMES else []
            self._preview(
                ImportTask([starters_file(answer.ruleset)], "Import the starter bestiary and party", games=games)
            )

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
        what = paths[0].name if len(paths) == 1 else pluralize(len(paths), "file")
        self._preview(ImportTask(paths, f"Import {what}"))

    def _preview(self, task: ImportTask, destination: Destination | None = None) -> None:
        def open_dialog() -> None:
            let_window_paint()  # importing this module, and then the dialog's, takes a while the first time
            from gritkeeper.ui.exchange.import_dialog import ImportDialog

            let_window_paint()
            dialog = ImportDialog(self._app.window, self._app.campaign, task, destination)
            dialog.backup_scheduler = self._app.backup_scheduler
            subscribe(dialog, self._app.campaign.notified, self._consequences.append)
            dialog.imported.connect(lambda edit: self._show_imported(edit, stays=destination is not None))
            if destination:
                dialog.joining_ready.connect(lambda newcomers, edit: self._join(destination, newcomers, edit))
            dialog.open()

        self._app.current_screen.leave()
        self._app.current_screen.attempt(open_dialog)

    def _join(self, destination: Destination, newcomers: Sequence[NewCombatants], edit: CampaignEdit) -> None:
        """They join as one step of the encounter's own history, so undoing that leaves the bestiary alone."""
        if not all(map(destination.add, newcomers)):
            return
        added = f"Added {join_names([each.caption for each in newcomers])}." if newcomers else "They are in it."
        where = "party" if all(record.in_party for record in edit.put) else "bestiary"
        stay = "it stays" if len(edit.put) == 1 else "they stay"
        saved = f"Also saved in the {where}, where {stay} if you undo this." if edit.put else ""
        self._notify(added, saved)

    def _show_imported(self, edit: CampaignEdit, stays: bool) -> None:
        """Unless the GM `stays` in an encounter, go to where the new statblocks are listed and Undo removes them."""
        let_window_paint()
        app, party_count = self._app, sum(map(attrgetter("in_party"), edit.put))
        bestiary_count = len(edit.put) - party_count
        if party_count and not stays and (not bestiary_count or app.current_screen.name == "party"):
            app.show_screen("party")
        elif not stays:
            app.show_statblocks([next(record.summary.key for record in edit.put if not record.in_party)])
        counts = [f"{bestiary_count:,} into the bestiary"] if bestiary_count else []
        if party_count:
            counts.append(f"{party_count} into the party")
        self._notify(f"Imported {' and '.join(counts)}.", "" if stays else "Undo removes them.")

    def _notify(self, *sentences: str) -> None:
        self._app.current_screen.notify(join_nonempty(" ", *self._consequences, *sentences))

    def ask_export(self) -> None:
        from gritkeeper.ui.exchange.exporting import Exporter  # the writers are slow to import

        Exporter(self._app).ask_export()

    def ask_copy(self) -> None:
        """Copy the selection as a JSON export and import, so that the preview shows what a conversion guesses."""
        from gritkeeper.exchange.writers.json_file import json_pieces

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
            self._preview(ImportTask([json_text], f"Copy {what}", convert_to))
            return
        from gritkeeper.ui.exchange.import_dialog import ImportDialog

        app, other = self._app, self._app.files.load(path)
        games = [app.campaign.games.definition(id_).to_json() for id_ in app.campaign.rules.games if id_ == convert_to]
        task = ImportTask([json_text], f"Copy {what} to {other.name}", convert_to, games=games)
        other.long_work.show = partial(progress_on_top, app.window)
        try:
            dialog = ImportDialog(app.window, other, task)
        except Cancelled:
            other.close()
            return
        dialog.accepted.connect(lambda: app.current_screen.notify(f"Copied to {other.name}."))
        folder = app.files.data_folder
        scheduler = BackupScheduler(dialog, other, path, folder, lambda error: show_message_box(dialog, str(error)))
        dialog.backup_scheduler = scheduler
        dialog.finished.connect(lambda: scheduler.close())
        dialog.finished.connect(lambda: other.close())
        dialog.open()
