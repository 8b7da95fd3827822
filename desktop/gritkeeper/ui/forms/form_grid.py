"""The layout of a form: rows of six columns, each with a line for errors under it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from gritkeeper.ui.forms.editors import COLUMNS
from gritkeeper.ui.forms.placed_field import PlacedField, Section
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.theme import font


class FormGrid(QGridLayout):
    def __init__(self) -> None:
        super().__init__()
        self._messages: list[QLabel] = []  # one under each row
        self.setContentsMargins(0, 0, 0, 0)
        self.setHorizontalSpacing(12)
        self.setVerticalSpacing(0)
        for column in range(COLUMNS):
            self.setColumnStretch(column, 1)

    def place(self, fields: Sequence[PlacedField], link_row: QWidget | None) -> None:
        """Put the fields in rows, and give each its row's label for errors. The caller removes them first."""
        places: list[tuple[Section, QWidget, PlacedField | None]] = [(one.section(), one.box, one) for one in fields]
        if link_row:
            places.append((Section.LINKS, link_row, None))
        row, column, last_part = 0, 0, (Section.SHORT_FIELDS, "")
        for section, box, field in sorted(places, key=lambda place: place[0]):
            width = (field.form_field.width or field.editor.width) if field else COLUMNS
            part = section, field.form_field.group if field else ""
            if column + width > COLUMNS or (column and part != last_part):
                row, column = row + 1, 0
            if row == len(self._messages):
                self._messages.append(label("", "harm", font(13), wrap=True))
                self.addWidget(self._messages[row], 2 * row + 1, 0, 1, COLUMNS)
                self._messages[row].hide()
            self.addWidget(box, 2 * row, column, 1, width, Qt.AlignmentFlag.AlignTop)
            if field:
                field.message = self._messages[row]
            column, last_part = column + width, part
