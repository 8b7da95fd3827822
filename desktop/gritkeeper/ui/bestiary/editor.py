"""One statblock's form, beside the statblock as it would be printed. It saves as the GM types."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.statblock import Statblock, describe_state
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.board.dialogs.combatant import advice_on
from gritkeeper.ui.forms.autosave import Autosave
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.tasks.thread_task import ThreadTask
from gritkeeper.ui.widgets.basic import DELETE_KEYS, button, hbox, label, pane, say, scrolling, shrinkable, vbox
from gritkeeper.ui.widgets.file_dialogs import choose_file
from gritkeeper.ui.widgets.portraits import portrait_from
from gritkeeper.ui.widgets.statblock_preview import StatblockPreview
from gritkeeper.ui.widgets.theme import font

_PICTURES = "Pictures (*.png *.jpg *.jpeg *.webp *.gif *.bmp)"


class StatblockEditor(QWidget):
    def __init__(
        self, autosave: Autosave, key: int, attempt: Callable[[Callable[[], object]], bool], menu: QMenu
    ) -> None:
        super().__init__()
        campaign = autosave.campaign
        self._campaign, self.key, self._attempt = campaign, key, attempt
        self.statblock = campaign.statblocks.get(key)
        profile = self.statblock.profile
        game = campaign.rulesets[profile.ruleset]
        self._ruleset = game
        self.form = Form(type(profile), profile.model_dump(mode="json"), Vocabulary(campaign.encounter, game))
        self.live = autosave.add(profile.name, self.form, self._save)
        self.paper = StatblockPreview(campaign, menu)
        self.advice, self.kept = shrinkable(label("", "muted", font(13))), shrinkable(label("", "guard", font(13)))
        self.mend = button("Restore fully", partial(attempt, self._make_whole))
        self.portrait = button(
            "Portrait…", lambda: choose_file(self, "Portrait", Path.home(), _PICTURES, self.set_portrait)
        )
        self.no_portrait = button("Remove it", partial(attempt, partial(self._portray, "")), "link")
        tools = hbox(self.portrait, self.no_portrait, None, self.mend)
        self._side = pane(vbox(self.paper, self.kept, self.advice, tools, gap=10, margins=(14, 14)), "right")
        self.setLayout(hbox(scrolling(vbox(self.live, None, margins=(18, 10))), self._side, gap=0))
        self._soon = QTimer(self, singleShot=True, interval=40)
        self._soon.timeout.connect(self._show)
        self.form.changed.connect(lambda: self._soon.start())
        self._show()

    def focus_name(self) -> None:
        name = self.form.editor("name").widget
        name.setFocus()
        if isinstance(name, QLineEdit):
            name.selectAll()

    def set_portrait(self, path: Path) -> None:
        def read_and_store() -> None:
            reading = ThreadTask(lambda progress: portrait_from(path))
            if reading.wait_with_progress(self.window(), "Reading the picture…"):
                self._portray(self._campaign.statblocks.add_portrait(reading.future.result()))

        self._attempt(read_and_store)

    def _make_whole(self) -> None:
        self._write(self._campaign, "restore {} fully", replace(self.statblock, state=None))

    def _portray(self, hash_: str) -> None:
        self.live.flush()
        profile = copy_with(self.statblock.profile, portrait=hash_)
        self._write(self._campaign, "portrait of {}", replace(self.statblock, profile=profile))

    def _with(self, profile: Profile) -> Statblock:
        return self.statblock.with_profile(self._ruleset, copy_with(profile, portrait=self.statblock.profile.portrait))

    def _save(self, campaign: Campaign, profile: Profile) -> None:
        self.live.title = profile.name
        self._write(campaign, "edit {}", self._with(profile))

    def _write(self, campaign: Campaign, label: str, statblock: Statblock) -> None:
        if statblock != self.statblock:
            # First, so that the screen does not take this for a change made elsewhere.
            before, self.statblock = self.statblock, statblock
            try:
                campaign.statblocks.write(label.format(before.profile.name), {self.key: statblock})
            except (Refusal, StorageError):
                self.statblock = before
                raise
            self._show()

    def _show(self) -> None:
        typed = self.form.as_it_stands()
        statblock = self._with(typed) if typed else self.statblock
        self.paper.lay_out(statblock)
        say(self.advice, advice_on(self._ruleset, self.form))
        left = statblock.state and describe_state(self._ruleset, statblock.target(self._ruleset))
        say(self.kept, f"It starts its next fight with: {left}" if left else "")
        self.mend.setVisible(statblock.state is not None)
        self.no_portrait.setVisible(bool(statblock.profile.portrait))

    def event(self, event: QEvent) -> bool:
        # Del is no way to delete the statblock from inside its own form.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and event.key() in DELETE_KEYS:
            event.accept()
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._side.setFixedWidth(max(270, min(460, self.width() // 3)))
