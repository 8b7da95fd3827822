"""The ways in to an import, an export, or a copy to another campaign or ruleset."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import create_model
from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.bestiary.starters import starters_file
from gritkeeper.campaign.files.open import free_path
from gritkeeper.domain.names import counted
from gritkeeper.domain.values import Value
from gritkeeper.exchange.importer.messages import SUFFIXES
from gritkeeper.exchange.writers.document import pieces, write_json
from gritkeeper.exchange.writers.markdown import write_notes
from gritkeeper.exchange.writers.spreadsheet import write_csv, write_xlsx
from gritkeeper.storage.rows import CampaignEdit
from gritkeeper.ui.exchange.import_dialog import ImportDialog
from gritkeeper.ui.forms.dialog import ask
from gritkeeper.ui.forms.vocabulary import choice_field, ruleset_field
from gritkeeper.ui.recovery.backup_scheduler import BackupScheduler
from gritkeeper.ui.tasks.progress import work
from gritkeeper.ui.widgets.basic import tell
from gritkeeper.ui.widgets.file_dialogs import choose_file, choose_files, choose_folder

if TYPE_CHECKING:
    from gritkeeper.ui.app.controller import AppController

_KINDS = f"Statblocks ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"
_FORMATS = {
    "JSON, which loses nothing": (".json", write_json),
    "Excel workbook": (".xlsx", write_xlsx),
    "CSV": (".csv", write_csv),
    "Markdown notes, for Obsidian": ("", write_notes),
}


class ImportExportController:
    def __init__(self, desk: "AppController") -> None:
        self._desk = desk

    def ask_files(self) -> None:
        choose_files(self._desk.window, "Import statblocks", _KINDS, self.import_files)

    def ask_party(self) -> None:
        def then(paths: Sequence[Path]) -> None:
            self._preview(paths, "Import into the party", as_party=True)

        choose_files(self._desk.window, "Import characters", _KINDS, then)

    def ask_folder(self) -> None:
        choose_folder(self._desk.window, "Import a folder of notes", lambda folder: self.import_files([folder]))

    def paste(self) -> None:
        if (text := QApplication.clipboard().text()).strip():
            self._preview([text], "Import what was pasted")
        else:
            self._desk.in_view.notify("Copy some rows in a spreadsheet first, with their headings.")

    def starters(self) -> None:
        def then(answer: Any) -> None:
            self._preview([starters_file(answer.ruleset)], "Import the starter bestiary and party")

        model = create_model("Starters", __base__=Value, ruleset=ruleset_field("Of the game", 6))
        ask(
            self._desk.window,
            "Starter bestiary and party",
            model,
            {"ruleset": self._desk.campaign.rules.ruleset},
            then,
            "Preview",
        )

    def import_files(self, paths: Sequence[Path]) -> None:
        self._preview(paths, f"Import {paths[0].name if len(paths) == 1 else counted(len(paths), 'file')}")

    def _preview(
        self, sources: Sequence[Path | str], title: str, convert_to: str | None = None, as_party: bool = False
    ) -> None:
        self._desk.in_view.leave()
        dialog = ImportDialog(self._desk.window, self._desk.campaign, sources, title, convert_to, as_party)
        dialog.keeper = self._desk.keeper
        dialog.imported.connect(self._show)
        dialog.open()

    def _show(self, amending: CampaignEdit) -> None:
        """On a screen whose undo takes it back."""
        desk, creatures = self._desk, [each.card.key for each in amending.put if not each.in_party]
        members = len(amending.put) - len(creatures)
        if members and (not creatures or desk.in_view.name == "party"):
            desk.turn_to("party")
        else:
            desk.turn_to("bestiary")
            desk.bestiary.point_out(creatures[:1])
        said = [f"{len(creatures):,} into the bestiary"] * bool(creatures) + [f"{members} into the party"] * bool(
            members
        )
        desk.in_view.notify(f"Imported {' and '.join(said)}. Undo takes them out.")

    def _choices(self) -> dict[str, list[int]]:
        desk = self._desk
        bestiary, party = sorted(desk.campaign.statblocks.bestiary), list(desk.campaign.statblocks.party)
        choices = {"The bestiary and the party": sorted(bestiary + party), "The bestiary": bestiary, "The party": party}
        if desk.in_view.name == "bestiary":
            selected, listed = desk.bestiary.selected, desk.bestiary.listed
            first = {"The selected": selected} if len(selected) > 1 else {}
            choices = (
                first | choices | {"The selected": selected, "Those found": listed * (len(listed) < len(bestiary))}
            )
        return {f"{name} ({len(keys):,})": keys for name, keys in choices.items() if keys}

    def export(self) -> None:
        desk = self._desk
        desk.in_view.leave()
        if not (choices := self._choices()):
            desk.in_view.notify("There are no statblocks to export yet.")
            return

        def then(answer: Any) -> None:
            suffix, write = _FORMATS[answer.format]
            keys, name = choices[answer.whom], f"{desk.campaign.name} statblocks"

            def save(path: Path) -> None:
                path = path if suffix else free_path(path, name, "")
                if work(desk.window, "Exporting…", write(desk.campaign, keys, path), len(keys)):
                    desk.in_view.notify(f"Exported {counted(len(keys), 'statblock')} to {path}")

            def chosen(path: Path) -> None:
                desk.in_view.attempt(partial(save, path))

            if suffix:
                choose_file(
                    desk.window, "Export", free_path(Path.home(), name, suffix), f"{answer.format} (*{suffix})", chosen
                )
            else:
                choose_folder(desk.window, "Where the folder of notes goes", chosen)

        model = create_model(
            "Export", __base__=Value, whom=choice_field("Which", choices), format=choice_field("As", _FORMATS)
        )
        ask(desk.window, "Export statblocks", model, {}, then, "Export…")

    def copy(self) -> None:
        """Through our own JSON, so that the import's preview shows what a conversion guesses."""
        desk = self._desk
        desk.in_view.leave()
        keys = desk.bestiary.selected if desk.in_view.name == "bestiary" else list(desk.board.table.selected())
        others = [each for each in desk.files.spines() if not each.fault and each.path != desk.campaign.path]
        places: Mapping[str, Path | None] = {"This campaign": None} | {
            f"{at}. {each.name}": each.path for at, each in enumerate(others, 1)
        }

        def then(answer: Any) -> None:
            text: list[str] = []

            def gather() -> Iterator[int]:
                for piece in pieces(desk.campaign, keys):
                    text.append(piece)
                    yield len(text)

            if work(desk.window, "Copying…", gather(), len(keys)):
                convert_to = answer.ruleset if answer.ruleset != first else None
                self._copy_into(places[answer.campaign], "".join(text), counted(len(keys), "statblock"), convert_to)

        first = desk.campaign.statblocks.get(keys[0]).profile.ruleset
        model = create_model(
            "Copy", __base__=Value, campaign=choice_field("Campaign", places), ruleset=ruleset_field("Ruleset", 6)
        )
        ask(desk.window, f"Copy {counted(len(keys), 'statblock')} to", model, {"ruleset": first}, then, "Preview")

    def _copy_into(self, path: Path | None, text: str, what: str, convert_to: str | None) -> None:
        if path is None:
            self._preview([text], f"Copy {what}", convert_to)
            return
        other = self._desk.files.load(path)
        dialog = ImportDialog(self._desk.window, other, [text], f"Copy {what} to {other.name}", convert_to)
        dialog.accepted.connect(lambda: self._desk.in_view.notify(f"Copied to {other.name}."))
        dialog.keeper = keeper = BackupScheduler(
            dialog, other, path, self._desk.files.folder, lambda error: tell(dialog, str(error))
        )
        dialog.finished.connect(lambda: keeper.close())
        dialog.finished.connect(lambda: other.close())
        dialog.open()
