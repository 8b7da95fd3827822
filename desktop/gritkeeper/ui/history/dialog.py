"""The page of a character or a recurring enemy: its portrait, a character's details, and its record."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QAbstractButton, QVBoxLayout, QWidget

from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.campaign.search.places import Place
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.statblock import describe_gauges
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.board.avatar import Avatar, PortraitReader, draw_avatar
from gritkeeper.ui.history.career_pane import CareerPane
from gritkeeper.ui.history.details_pane import DetailsPane
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.tasks.thread_task import ThreadTask
from gritkeeper.ui.widgets.controls import ComboBox, button
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.file_dialogs import choose_file
from gritkeeper.ui.widgets.labels import label, set_style_property, shrinkable, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, hbox, scroll_area, vbox
from gritkeeper.ui.widgets.painting import ANTIALIASING
from gritkeeper.ui.widgets.portraits import PICTURE_FILTER, portrait_from
from gritkeeper.ui.widgets.theme import BOLD, font
from gritkeeper.ui.widgets.timers import call_soon

_SIZE, _SIDE_WIDTH, _PORTRAIT_SIZE, _TALL = QSize(1100, 720), 256, 104, 660


def open_history(parent: QWidget, context: ScreenContext, key: int) -> None:
    HistoryDialog(parent, context, key).open()


class _Portrait(QAbstractButton):
    def __init__(self, read_portrait: PortraitReader) -> None:
        super().__init__()
        self._read_portrait = read_portrait
        self.avatar: Avatar | None = None
        self.setFixedSize(_PORTRAIT_SIZE, _PORTRAIT_SIZE)
        self.setAccessibleName("Portrait")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the button beside it does the same
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.avatar:
            with QPainter(self) as painter:
                painter.setRenderHint(ANTIALIASING)
                draw_avatar(painter, self.rect().adjusted(4, 4, -4, -4), self.avatar, self._read_portrait)


class HistoryDialog(Dialog):
    def __init__(self, parent: QWidget, context: ScreenContext, key: int) -> None:
        campaign = context.campaign
        super().__init__(parent, campaign.statblocks.get(key).profile.name)
        self._context, self._campaign, self.key = context, campaign, key
        self.name, self.subtitle = shrinkable(label(face=font(20, BOLD))), shrinkable(label("", "muted", font(13)))
        self.status = shrinkable(label("", "muted", font(13)))
        self.members = ComboBox("Character")
        self.members.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.members.activated.connect(lambda index: self._show_member(self.members.itemData(index)))
        side = scroll_area(self._build_side())
        side.setFixedWidth(_SIDE_WIDTH)
        self.record = CareerPane(campaign)
        self.record.place_chosen.connect(self._go_to)
        self.undo_button = button("↺ Undo", lambda: self._step_history(campaign.history.undo, "Undone"))
        self.redo_button = button("↻", lambda: self._step_history(campaign.history.redo, "Redone"))
        self.redo_button.setAccessibleName("Redo")
        for id_, widget in (("undo", self.undo_button), ("redo", self.redo_button)):
            for keys in context.actions[id_].shortcuts():
                QShortcut(keys, self, widget.click)
        foot = hbox(Stretch(self.status), self.undo_button, self.redo_button, button("Close", self.reject))
        self.setLayout(vbox(Stretch(hbox(side, Stretch(self.record), gap=20)), foot, gap=10, margins=(20, 16)))
        self.resize(_SIZE.boundedTo(parent.window().size() - QSize(20, 20)))
        self.record.chart.setFixedHeight(170 if self.height() > _TALL else 120)
        subscribe(self, campaign.history.changed, self._on_campaign_changed)
        self._refresh()
        self.setFocus()  # no field has it at first, so that a stray key replaces nothing

    def _build_side(self) -> QVBoxLayout:
        self.portrait = _Portrait(self._campaign.statblocks.portrait)
        self.portrait.clicked.connect(self._ask_portrait)
        self._remove_portrait = button("Remove it", lambda: self._attempt(lambda: self._save_portrait("")), "link")
        buttons = vbox(None, button("Portrait…", self._ask_portrait), self._remove_portrait, None, gap=4)
        self.details = DetailsPane(self._campaign, self._attempt)
        heading = vbox(self.name, self.subtitle, gap=2)
        return vbox(self.members, hbox(self.portrait, buttons, None, gap=14), heading, self.details, None, gap=14)

    def _refresh(self) -> None:
        campaign, history = self._campaign, self._campaign.history
        statblock = campaign.statblocks.get(self.key)
        profile, ruleset = statblock.profile, campaign.rulesets[statblock.profile.ruleset]
        self.setWindowTitle(profile.name)
        self.name.setText(profile.name)
        kind = join_nonempty(" · ", profile.role_or_side, ruleset.name)
        self.subtitle.setText(join_nonempty("\n", kind, describe_gauges(ruleset, statblock.target(ruleset))))
        self.portrait.avatar = Avatar.of(profile)
        self.portrait.update()
        self._remove_portrait.setVisible(bool(profile.portrait))
        self.details.setVisible(statblock.in_party)
        self.details.fill(self.key, statblock)
        self.members.clear()
        for key, member in campaign.statblocks.party.items() if statblock.in_party else ():
            self.members.addItem(member.name, key)
        self.members.setCurrentIndex(self.members.findData(self.key))
        self.members.setVisible(self.members.count() > 1)
        for widget, verb, step in (
            (self.undo_button, "Undo", history.undo_label),
            (self.redo_button, "Redo", history.redo_label),
        ):
            widget.setEnabled(step is not None)
            widget.setToolTip(tooltip(f"{verb} {step}" if step else ""))
        self.record.read(self.key)

    def _on_campaign_changed(self, change: CampaignChanged) -> None:
        if self._campaign.statblocks.read([self.key]):
            self._refresh()
        else:  # an undo has taken the statblock away
            self.done(Dialog.DialogCode.Rejected)

    def _show_member(self, key: int) -> None:
        if self.details.commit():
            self.key = key
            self._say("")
        self._refresh()

    def _say(self, text: str, is_error: bool = False) -> None:
        self.status.setText(text)
        set_style_property(self.status, "tint", "harm" if is_error else "muted")

    def _attempt(self, change: Callable[[], object]) -> bool:
        self._say("")
        try:
            change()
        except (Refusal, StorageError) as error:
            self._say(str(error), is_error=True)
            return False
        return True

    def _step_history(self, step: Callable[[], CampaignChanged], verb: str) -> None:
        def step_and_say() -> None:
            change = step()
            self._say(join_nonempty(". ", f"{verb}: {change.label}", change.note))

        if unsaved := [field for field in self.details.fields if field.has_unsaved_text]:
            for field in unsaved:
                field.revert()
        else:
            self._attempt(step_and_say)

    def _ask_portrait(self) -> None:
        choose_file(self, "Portrait", Path.home(), PICTURE_FILTER, self._set_portrait)

    def _set_portrait(self, path: Path) -> None:
        def read_and_save() -> None:
            task = ThreadTask(lambda progress: portrait_from(path))
            if task.wait_with_progress(self, "Reading the picture…"):
                self._save_portrait(self._campaign.statblocks.add_portrait(task.future.result()))

        self._attempt(read_and_save)

    def _save_portrait(self, portrait_hash: str) -> None:
        statblock = self._campaign.statblocks.get(self.key)
        if portrait_hash != statblock.profile.portrait:
            changed = replace(statblock, profile=copy_with(statblock.profile, portrait=portrait_hash))
            self._campaign.statblocks.write(f"portrait of {statblock.profile.name}", {self.key: changed})

    def _go_to(self, place: Place) -> None:
        if self.details.commit():
            call_soon(self.parent(), partial(self._context.open_place, place))
            self.accept()

    def reject(self) -> None:
        """Save what is being typed, and close. Text that has been refused once already is dropped."""
        if any(field.property("wrong") for field in self.details.fields) or self.details.commit():
            super().reject()

    def done(self, result: int) -> None:
        self.record.stop()
        for field in self.details.fields:
            field.revert()
        super().done(result)
