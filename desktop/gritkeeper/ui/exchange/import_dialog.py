"""The preview of an import: what was read, what was guessed, and what is left out."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QProgressBar, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.importer.commit import ImportCommit
from gritkeeper.exchange.importer.messages import ColumnPreview, ImportBatch, ImportedRow, ImportRequest
from gritkeeper.exchange.importer.read_files import read_sources
from gritkeeper.printing.portraits import scaled_portrait
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.exchange.column_mapping import ColumnMapping
from gritkeeper.ui.forms.editors import choice_of
from gritkeeper.ui.recovery.backup_scheduler import BackupScheduler
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.tasks.progress import run_with_progress
from gritkeeper.ui.widgets.basic import button, container, hbox, label, restyle, say, scrolling, shrinkable, vbox
from gritkeeper.ui.widgets.statblock_preview import StatblockPreview
from gritkeeper.ui.widgets.theme import BOLD, font
from gritkeeper.ui.widgets.two_line_list import Lines, TwoLineList

_NAMESAKES = {"Skip them": "skip", "Replace them": "replace", "Keep both": "both"}


class ImportDialog(QDialog):
    backup_scheduler: BackupScheduler | None = None  # of the campaign that it imports into
    imported = Signal(object)  # the Amending

    def __init__(
        self,
        parent: QWidget,
        campaign: Campaign,
        sources: Sequence[Path | str],
        title: str,
        convert_to: str | None = None,
        as_party: bool = False,
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Import")
        self.resize(min(1120, parent.window().width() - 40), min(760, parent.window().height() - 30))
        self._campaign, self._sources, self._as_party = campaign, sources, as_party
        self._admission = ImportCommit(campaign, [])
        self._arrivals: list[ImportedRow] = []
        self._headings: dict[str, ColumnPreview] = {}
        self.ruleset = choice_of({ruleset.full_name: id_ for id_, ruleset in campaign.rulesets.items()})
        self.namesakes = choice_of(_NAMESAKES)
        self.ruleset.widget.setAccessibleName("Ruleset")
        self.namesakes.widget.setAccessibleName("Names already in the campaign")
        self.ruleset.write(convert_to or campaign.rules.ruleset)
        self.convert = QCheckBox("Convert statblocks from other rulesets")
        self.convert.setChecked(convert_to is not None)
        self._lay_out(title)
        self.read_task = ProcessTask(self)
        self.finished.connect(self.read_task.close)
        self.ruleset.changed.connect(self._change_ruleset)
        for signal in (self.convert.toggled, self.mapping.changed):
            signal.connect(self._read)
        self.namesakes.changed.connect(self._sum_up)
        self.arrivals.selectionModel().selectionChanged.connect(self._show_one)
        self._read()

    def _lay_out(self, title: str) -> None:
        self.mapping, self.paper, self.progress = (
            ColumnMapping(),
            StatblockPreview(self._campaign),
            QProgressBar(maximum=1000),
        )
        self.arrivals: TwoLineList[ImportedRow] = TwoLineList("What was read", self._lines)
        self.status, self._held = shrinkable(label()), label("", "muted")
        self.remarks, self.about = shrinkable(label("", "muted", font(12))), shrinkable(label("", "guard", font(13)))
        self.confirm = button("Import", self.accept, "primary")
        self._namesakes = container(hbox(self._held, self.namesakes.widget))
        heading = hbox(
            shrinkable(label(title, face=font(18, BOLD))), self.convert, label("Ruleset", "muted"), self.ruleset.widget
        )
        heading.setStretch(0, 1)
        one = container(vbox(self.about, self.paper))
        one.setFixedWidth(380)
        remarks = scrolling(vbox(self.remarks, None))
        remarks.setFixedHeight(50)
        buttons = QDialogButtonBox()
        buttons.addButton(self.confirm, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(button("Cancel", self.reject), QDialogButtonBox.ButtonRole.RejectRole)
        foot = hbox(self.status, self._namesakes, buttons, gap=10)
        foot.setStretch(0, 1)
        self.setLayout(
            vbox(
                heading,
                hbox(self.mapping, self.arrivals, one, gap=14),
                remarks,
                self.progress,
                foot,
                gap=10,
                margins=(18, 14),
            )
        )
        self.confirm.setDefault(True)
        for part in (self.mapping, self._namesakes, self.convert):
            part.hide()

    def _lines(self, arrival: ImportedRow) -> Lines:
        if arrival.record is None:
            return Lines(" · ".join(filter(None, (arrival.name, arrival.location))), arrival.error, "left out", "harm")
        card, guesses = arrival.record.summary, len(arrival.guesses)
        game = self._campaign.rulesets[card.ruleset].name * (card.ruleset != self.ruleset.read())
        under = " · ".join(filter(None, ("Party" * arrival.record.in_party, game, card.summary)))
        if self._admission.is_duplicate(arrival.record):
            return Lines(card.name, under, "already here", "armor")
        return Lines(card.name, under, f"{guesses} guess{'es' * (guesses > 1)}" * bool(guesses), "guard")

    def _change_ruleset(self) -> None:
        self.mapping.meanings = {heading: each for heading, each in self.mapping.meanings.items() if "." not in each}
        self._read()

    def _read(self) -> None:
        self._arrivals, self._headings = [], {}
        self.confirm.setEnabled(False)
        self.progress.setValue(0)
        self.progress.show()
        self._say("Reading…")
        choices = self.convert.isChecked(), dict(self.mapping.meanings), self._as_party, scaled_portrait
        request = ImportRequest(self._sources, self.ruleset.read(), self._campaign.rules, *choices)
        self.read_task.close()  # an earlier read may be deep in one large file
        self.read_task.start(partial(read_sources, request), self._take, self._finish)

    def _take(self, batch: ImportBatch) -> None:
        if batch.refusal:
            self._give_up(batch.refusal)
            return
        self._arrivals += batch.rows
        self._headings |= batch.headings
        self.progress.setValue(round(1000 * batch.progress))
        self._say(f"Reading… {len(self._arrivals):,}")

    def _give_up(self, why: str) -> None:
        self._arrivals = []
        self._finish(True)
        self._say(why, "harm")

    def _finish(self, completed: bool) -> None:
        self.read_task.close()
        if not completed:
            self._give_up("Reading stopped early: the file is damaged, or too large for this computer's memory.")
            return
        self.progress.hide()
        self._admission = admission = ImportCommit(self._campaign, self._arrivals)
        self.mapping.fill(self._headings, self._campaign.rulesets[self.ruleset.read()])
        others = any(filed.summary.ruleset != self.ruleset.read() for _, filed in admission.readable_rows)
        self.convert.setVisible(others or self.convert.isChecked())
        self._held.setText(f"{admission.duplicate_count:,} already here")
        self._namesakes.setVisible(admission.duplicate_count > 0)
        self.arrivals.refill(sorted(self._arrivals, key=lambda arrival: not arrival.error), lambda arrival: False)
        self._show_one()
        self._sum_up()
        if self.confirm.isEnabled() and not self.mapping.isAncestorOf(self.focusWidget() or self):
            self.arrivals.setFocus()  # the arrows look through them, and Enter imports

    def _sum_up(self) -> None:
        coming = [arrival for arrival, _ in self._admission.rows_to_import(self.namesakes.read())]
        guessed, left_out = (
            sum(bool(each.guesses) for each in coming),
            len(self._arrivals) - len(self._admission.readable_rows),
        )
        said = (
            f"{len(self._admission.readable_rows):,} read"
            if self._admission.readable_rows
            else "Nothing can be imported",
            f"{guessed:,} with guesses" * bool(guessed),
            f"{left_out:,} left out" * bool(left_out),
        )
        self._say(" · ".join(filter(None, said)), "text" if self._admission.readable_rows else "harm")
        self.remarks.setText("\n".join(self._admission.remarks(self.namesakes.read())))
        self.confirm.setText(f"Import {pluralize(len(coming), 'statblock')}" if coming else "Import")
        self.confirm.setEnabled(bool(coming) and not self.read_task.is_busy)

    def _say(self, text: str, ink: str = "text") -> None:
        self.status.setText(text)
        restyle(self.status, "tint", ink)

    def _show_one(self) -> None:
        arrival = next(iter(self.arrivals.chosen()), ImportedRow("", ""))
        guessed = "".join(f"\n• {guess}" for guess in arrival.guesses)
        say(self.about, f"{arrival.location}: {arrival.error}" if arrival.error else guessed and f"Guessed:{guessed}")
        restyle(self.about, "tint", "harm" if arrival.error else "guard")
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.paper.setVisible(arrival.record is not None)
        if arrival.record:
            self.paper.lay_out(Statblock.from_json(json.loads(arrival.record.data), self._campaign.rulesets))

    def accept(self) -> None:
        try:
            amending = self._admission.build_edit(self.namesakes.read())
            if self.backup_scheduler and not self.backup_scheduler.before_import(self):
                return
            if run_with_progress(
                self, "Importing…", self._campaign.history.apply_edit_in_batches(amending), len(amending.put)
            ):
                self.imported.emit(amending)
                super().accept()
        except (Refusal, StorageError) as error:
            self._say(f"{error} Nothing was changed.", "harm")
