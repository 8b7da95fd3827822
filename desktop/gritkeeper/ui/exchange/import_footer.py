"""The bottom of the import's preview: what the import will do, the choices about that, and the buttons."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialogButtonBox, QProgressBar, QSpinBox, QWidget

from gritkeeper.domain.fight.state import MAX_COMBATANTS
from gritkeeper.domain.names import join_nonempty
from gritkeeper.exchange.importer.commit import DuplicatePolicy, ImportCommit
from gritkeeper.ui.exchange.joining import Destination, Joiner, count_of, joiners_in
from gritkeeper.ui.exchange.preview_rows import ListedRow, PreviewRows
from gritkeeper.ui.forms.editors import choice_editor
from gritkeeper.ui.widgets.controls import button, button_text, key_name
from gritkeeper.ui.widgets.labels import label, set_style_property, shrinkable, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, scroll_area, vbox
from gritkeeper.ui.widgets.theme import font

_SKIP = "Skip them"
_DUPLICATE_POLICIES = {_SKIP: "skip", "Replace them": "replace", "Keep both": "both"}
_SKIP_WHILE_JOINING = "Don't save again"  # they join all the same, so they are not skipped
_REMARKS_HEIGHT = 34


def _statblocks(count: int) -> str:
    return "1 statblock" if count == 1 else f"{count:,} statblocks"


def _describe(joiners: Sequence[Joiner]) -> str:
    total, name = sum(each.how_many for each in joiners), button_text(joiners[0].row.name, 150).replace("&&", "&")
    return f"{total} creatures" if len(joiners) > 1 else name if total == 1 else f"{total} × {name}"


def _namesake_remarks(joiners: Sequence[Joiner], commit: ImportCommit) -> list[str]:
    """Say which version joins, of those whose names the campaign has and does not save again."""
    in_party = {row.record.in_party for row, _ in joiners if row.record and commit.is_duplicate(row.record)}
    remarks = {
        False: "What you pasted joins. The bestiary keeps its own statblock of that name.",
        True: "A party member joins as the party has them, and not as pasted.",
    }
    return [remarks[each] for each in sorted(in_party)]


class ImportFooter(QWidget):
    changed = Signal()
    count_changed = Signal(int)

    def __init__(self, destination: Destination | None) -> None:
        super().__init__()
        self._destination, self._has_shown_result = destination, False
        self.progress = QProgressBar()
        self.status, self.remarks = shrinkable(label()), shrinkable(label("", "muted", font(12)))
        self.duplicate_policy = choice_editor("Names already in the campaign", _DUPLICATE_POLICIES)
        self.duplicate_policy.widget.setMinimumWidth(160)
        self._duplicate_count = label("", "muted")
        self._duplicates_box = container(hbox(self._duplicate_count, self.duplicate_policy.widget))
        self.how_many = QSpinBox(maximum=MAX_COMBATANTS)
        self.how_many.setAccessibleName("How many")
        self.how_many.setToolTip(tooltip("Of the selected creature"))
        self.how_many.setFixedWidth(68)
        self._count_box = container(hbox(label("How many", "muted"), self.how_many))
        self.saves = QCheckBox("Also save in the bestiary")
        self.saves.setChecked(True)
        self.confirm = button("Import", look="primary", tip=f"Enter, or {key_name('Ctrl+Enter')} from the source")
        self.import_only, self.cancel = button("Bestiary only"), button("Cancel")
        buttons, roles = QDialogButtonBox(), QDialogButtonBox.ButtonRole
        buttons.addButton(self.confirm, roles.AcceptRole)
        buttons.addButton(self.cancel, roles.RejectRole)
        remarks = scroll_area(vbox(self.remarks, None))
        remarks.setFixedHeight(_REMARKS_HEIGHT)
        above = hbox(Stretch(remarks), self.saves, self._duplicates_box, gap=16)
        below = hbox(Stretch(self.status), self._count_box, self.import_only, buttons, gap=10)
        self.setLayout(vbox(above, self.progress, below, gap=6))
        for widget in (self._duplicates_box, self._count_box, self.saves, self.import_only):
            widget.hide()
        self.duplicate_policy.changed.connect(self.changed)
        self.saves.toggled.connect(self.changed)
        self.how_many.valueChanged.connect(self.count_changed)

    def joiners(self, rows: PreviewRows) -> list[Joiner]:
        return joiners_in(rows) if self._destination else []

    def policy(self, is_joining: bool) -> DuplicatePolicy:
        policy: DuplicatePolicy = self.duplicate_policy.read()
        return "none" if is_joining and not self.saves.isChecked() else policy

    def set_status(self, text: str, colour: str = "text") -> None:
        self.status.setText(text)
        set_style_property(self.status, "tint", colour)

    def show_reading(self, count: int = 0, fraction: float = 0) -> None:
        self.wait_for_rows()
        self.progress.setMaximum(1000 if fraction else 0)  # until a file has been parsed, its length is not known
        self.progress.setValue(round(1000 * fraction))
        self.progress.show()
        self.set_status(f"Reading… {count:,}" if count else "Reading…")

    def wait_for_rows(self) -> None:
        """Once the GM has seen a result, the buttons take a click during a reading, and the dialog holds it."""
        self.confirm.setEnabled(self._has_shown_result)
        self.import_only.setEnabled(self._has_shown_result)

    def show_click_refused(self) -> None:
        self.set_status("Nothing was imported yet, since a row is left out after your change.", "harm")

    def show_count(self, listed: ListedRow | None, rows: PreviewRows) -> None:
        record = listed.row.record if listed else None
        self._count_box.setVisible(self._destination is not None and rows.commit.readable.rows > 0)
        self.how_many.setEnabled(bool(listed and record and not listed.is_left_out))
        with QSignalBlocker(self.how_many):
            self.how_many.setMaximum(1 if record and record.in_party else MAX_COMBATANTS)
            self.how_many.setValue(count_of(listed, rows) if listed else 0)

    def show_summary(self, rows: PreviewRows, is_settled: bool) -> None:
        commit, joiners = rows.commit, self.joiners(rows)
        commit.unsaved_rows = [each.row for each in joiners]
        policy, readable = self.policy(bool(joiners)), commit.readable
        to_import, left_out = commit.to_import(policy).rows, rows.left_out_count
        text = join_nonempty(
            " · ",
            f"{readable.rows:,} read" if readable.rows else "Nothing can be imported",
            f"{readable.unread:,} with something not read" if readable.unread else "",
            f"{readable.guessed:,} with guesses" if readable.guessed else "",
            f"{left_out:,} left out" if left_out else "",
        )
        if is_settled:
            self.set_status(text, "text" if readable.rows else "harm")
        self.progress.hide()
        remarks = commit.remarks(policy)
        if policy == "skip":
            remarks[:0] = _namesake_remarks(joiners, commit)
        self.remarks.setText("\n".join(remarks))
        self._duplicate_count.setText(f"{commit.duplicate_count:,} already {'saved' if joiners else 'here'}")
        choices = self.duplicate_policy.widget
        assert isinstance(choices, QComboBox)
        choices.setItemText(0, _SKIP_WHILE_JOINING if joiners else _SKIP)
        self._duplicates_box.setVisible(commit.duplicate_count > 0 and policy != "none")
        self.saves.setVisible(bool(joiners))
        self.import_only.setVisible(bool(joiners))
        self.import_only.setEnabled(commit.to_import(self.policy(False)).rows > 0)
        if joiners and self._destination:
            self.confirm.setText(button_text(f"Add {_describe(joiners)} to the {self._destination.noun}"))
        else:
            self.confirm.setText(f"Import {_statblocks(to_import)}" if to_import else "Import")
        self.confirm.setEnabled(bool(joiners or to_import))
        self._has_shown_result |= is_settled
        if not is_settled:
            self.wait_for_rows()
