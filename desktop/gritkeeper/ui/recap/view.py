"""A widget that shows the recap of a fight or of a night, in either version, and copies, prints or displays it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QProgressBar, QWidget

from gritkeeper.campaign.journal.nights import Night
from gritkeeper.campaign.recaps import RecapSubject
from gritkeeper.domain.recap.model import Recap
from gritkeeper.ui.recap.job import RecapJob
from gritkeeper.ui.recap.page import RecapPage
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import ElidedLabel, label
from gritkeeper.ui.widgets.layouts import Stretch, clear_layout, container, hbox, steady_scroll_area, vbox
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.timers import single_shot

_PROGRESS_DELAY_MS, _PROGRESS_STEPS, _COPIED_MS = 200, 100, 2500
_SHOW, _TAKE_DOWN = "Show the players", "Take it down"


class RecapView(QWidget):
    """It scrolls its own text, so give it the room that is spare. It follows the campaign's changes by itself."""

    def __init__(self, parent: QWidget, context: ScreenContext, has_title: bool = True) -> None:
        super().__init__(parent)
        self._context, self._displayed, self._has_title = context, context.displayed_recap, has_title
        self._subject: RecapSubject | None = None
        self.for_players = False
        self.recap: Recap | None = None  # None while it is being written
        self._laid_out: Recap | None = None
        self._job = RecapJob(self, context.campaign, context.preferences)
        self._gm_button = button("For the GM", partial(self._choose_version, False), "small", "With every secret")
        tip = "Only what the players have seen"
        self._players_button = button("For the players", partial(self._choose_version, True), "small", tip)
        self._hint = ElidedLabel("muted", 12)
        self._progress = QProgressBar(maximum=_PROGRESS_STEPS)
        self._progress.hide()
        self._progress.setAccessibleName("Writing the recap")
        self._page_slot = vbox()
        self._scroll = steady_scroll_area(vbox(self._page_slot, None), "bare")
        self._scroll.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scroll.setAccessibleName("Recap")
        self._copy_button = button("Copy", self._copy, tip="Copy this version as Markdown")
        self._print_button = button("Print…", self._print, tip="Print this version, or save it as a PDF")
        self._page_button = button("Next page", self._displayed.turn_page, "small", "On the player display")
        self._back_button = button("Previous page", self._displayed.turn_back, "small", "On the player display")
        self._shares_title = QCheckBox("Use the night's name as the title")
        self._shares_title.clicked.connect(self._share_title)
        self._is_named_night = False
        self._page_number = label("", "muted", font(13))
        self._show_button = button(_SHOW, self._toggle_display, tip="The player display gets the players' version")
        self._gm_button.setCheckable(True)
        self._players_button.setCheckable(True)
        top = hbox(self._gm_button, self._players_button, Stretch(self._hint), gap=6)
        self._buttons = hbox(self._copy_button, self._print_button, self._show_button, None, gap=6)
        self._page_row = container(hbox(self._page_number, self._back_button, self._page_button, None, gap=6))
        parts = self._shares_title, self._progress, Stretch(self._scroll), self._page_row
        self.setLayout(vbox(top, *parts, self._buttons, gap=10))
        self._progress_timer = single_shot(self, _PROGRESS_DELAY_MS, self._progress.show)
        self._hint_timer = single_shot(self, _COPIED_MS, self._update_controls)
        self._job.restarted.connect(self._on_restarted)
        self._job.progressed.connect(lambda fraction: self._progress.setValue(round(fraction * _PROGRESS_STEPS)))
        self._job.finished.connect(self._on_finished)
        self._displayed.changed.connect(self._update_controls)
        self._update_controls()

    def show_fight(self, encounter_id: int, night_id: int | None = None) -> None:
        """With a night, only that night's part of the fight is told."""
        self._is_named_night = False
        self._show(RecapSubject((encounter_id,), night_id=night_id))

    def show_night(self, night: Night) -> None:
        """The GM's choice to let the players see its name holds only for that night, and for that name."""
        self._is_named_night, key = bool(night.name), (night.id, night.title)
        known = (each for each in (self._subject, self._displayed.subject) if each)
        shares_title = any(each.shares_title and (each.night_id, each.title) == key for each in known)
        self._show(RecapSubject(night.encounters, night.title, night.notes, night.id, shares_title))

    def add_button(self, widget: QWidget) -> None:
        """Put a button at the right of the view's own."""
        self._buttons.addWidget(widget)

    def _show(self, subject: RecapSubject) -> None:
        if subject != self._subject:
            if not _is_same_story(subject, self._subject):
                self._lay_out(None)
            self._subject, self.recap = subject, None
            self._start()
        self._update_controls()

    def _share_title(self, is_shared: bool) -> None:
        assert self._subject is not None
        self._show(self._subject._replace(shares_title=is_shared))
        if self._is_on_display:
            self._displayed.show(self._subject)

    def _choose_version(self, for_players: bool) -> None:
        if for_players != self.for_players:
            self.for_players = for_players
            self._lay_out(None)  # the GM's version must never stand under the players' button
            self._start()
        self._update_controls()

    def _start(self) -> None:
        if self._subject and self.isVisible():
            self._job.start(self._subject, self.for_players)

    def showEvent(self, event: QShowEvent) -> None:
        self._start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._job.stop()
        self._progress_timer.stop()

    def _on_restarted(self) -> None:
        self.recap = None
        self._progress_timer.start()
        self._update_controls()

    def _on_finished(self, recap: Recap) -> None:
        self.recap = recap
        self._progress_timer.stop()
        self._progress.hide()
        self._lay_out(recap)
        self._update_controls()

    def _lay_out(self, recap: Recap | None) -> None:
        if recap != self._laid_out:
            self._laid_out = recap
            clear_layout(self._page_slot)
            if recap:
                page = RecapPage(recap, has_title=self._has_title or recap.for_players, may_be_narrow=True)
                self._page_slot.addWidget(page)
                page.show()
                if page.table:
                    QWidget.setTabOrder(self._scroll, page.table)

    @property
    def _is_on_display(self) -> bool:
        return self._subject is not None and _is_same_story(self._subject, self._displayed.subject)

    def _update_controls(self) -> None:
        self._gm_button.setChecked(not self.for_players)
        self._players_button.setChecked(self.for_players)
        self._hint.setText("No secrets" if self.for_players else "With secrets")
        self._shares_title.setVisible(self.for_players and self._is_named_night)
        self._shares_title.setChecked(bool(self._subject and self._subject.shares_title))
        self._copy_button.setEnabled(self.recap is not None)
        self._print_button.setEnabled(self.recap is not None)
        self._show_button.setText(_TAKE_DOWN if self._is_on_display else _SHOW)
        self._page_row.setVisible(self._is_on_display and self._displayed.page_count > 1)
        self._page_number.setText(f"Page {self._displayed.page + 1} of {self._displayed.page_count}")

    def _copy(self) -> None:
        from gritkeeper.exchange.writers.recap import recap_markdown

        assert self.recap is not None
        QGuiApplication.clipboard().setText(recap_markdown(self.recap))
        self._hint.setText("Copied as Markdown")
        self._hint_timer.start()

    def _print(self) -> None:
        assert self.recap is not None
        self._context.print_recap(self.window(), self.recap)

    def _toggle_display(self) -> None:
        if self._is_on_display:
            self._displayed.take_down()
        elif self._subject:
            self._choose_version(for_players=True)  # so that the GM reads what the players do
            self._displayed.show(self._subject)


def _is_same_story(subject: RecapSubject, other: RecapSubject | None) -> bool:
    """A night is the same whatever its name and notes have become."""
    if other is None:
        return False
    is_same_part = (subject.encounter_ids, subject.night_id) == (other.encounter_ids, other.night_id)
    return is_same_part and (subject.title is None) == (other.title is None)
