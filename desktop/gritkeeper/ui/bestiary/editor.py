"""Edits one statblock in a form, beside a preview of how it prints. It saves as the GM types."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from pydantic import BaseModel
from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.statblock import Statblock, describe_state
from gritkeeper.domain.values import FormField, Refusal, copy_with
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.board.dialogs.add_or_edit import stat_advice_text
from gritkeeper.ui.forms.editors import Editor
from gritkeeper.ui.forms.form_area import form_area
from gritkeeper.ui.forms.profile_form import ProfileForm
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.tasks.imports import slow_imports
from gritkeeper.ui.tasks.thread_task import ThreadTask
from gritkeeper.ui.widgets.controls import DELETE_KEYS, action_button, button
from gritkeeper.ui.widgets.file_dialogs import choose_file
from gritkeeper.ui.widgets.labels import label, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, hbox, pane, vbox
from gritkeeper.ui.widgets.portraits import PICTURE_FILTER, portrait_from
from gritkeeper.ui.widgets.statblock_preview import StatblockPreview
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.timers import single_shot


class _PausingForm(ProfileForm):
    """Calls `pause` before each field while it is being built, which takes long for a creature with many attacks."""

    def __init__(self, profile: Profile, vocabulary: Vocabulary, pause: Callable[[], None]) -> None:
        self._pause: Callable[[], None] | None = pause
        super().__init__(type(profile), profile.model_dump(mode="json"), vocabulary)
        self._pause = None

    def make_editor(self, model: type[BaseModel], name: str, form_field: FormField) -> Editor:
        if self._pause:
            self._pause()
        return super().make_editor(model, name, form_field)


class StatblockEditor(QWidget):
    def __init__(
        self,
        context: ScreenContext,
        key: int,
        attempt: Callable[[Callable[[], object]], bool],
        pause: Callable[[], None],
    ) -> None:
        super().__init__()
        self._campaign, self.key, self._attempt = context.campaign, key, attempt
        self.statblock = self._campaign.statblocks.get(key)
        profile = self.statblock.profile
        self._ruleset = self._campaign.rulesets[profile.ruleset]
        vocabulary = Vocabulary(self._campaign.encounter, self._ruleset)
        self.form = _PausingForm(profile, vocabulary, pause)
        pause()
        self.live = context.autosave.add(profile.name, self.form, self._save_profile)
        self.preview = StatblockPreview(self._campaign, context.menus["bestiary"])
        self.preview.setProperty("flush", True)
        self.advice = shrinkable(label("", "muted", font(13)))
        self._saved_damage = shrinkable(label("", "guard", font(13)))
        self._restore_button = button("Restore fully", partial(attempt, self._restore_fully))
        self.portrait = button("Portrait…", self._ask_portrait)
        self._remove_portrait = button("Remove it", lambda: attempt(lambda: self._save_portrait("")), "link")
        history = action_button(context.actions["statblock_history"], "History…")
        buttons = hbox(self.portrait, self._remove_portrait, None, history, gap=4)
        under = vbox(self._saved_damage, self._restore_button, self.advice, buttons, gap=8, margins=(12, 10))
        self._preview_pane = pane(vbox(Stretch(self.preview), under, gap=0), "right")
        self.setLayout(hbox(form_area(vbox(self.live, None, margins=(18, 10)), "sheet"), self._preview_pane, gap=0))
        self._preview_timer = single_shot(self, 40, self._refresh_preview)
        self.form.changed.connect(lambda: self._preview_timer.start())
        pause()
        with slow_imports():  # the first preview brings in the templates
            self._refresh_preview()

    def focus_name(self) -> None:
        name = self.form.editor("name").widget
        name.setFocus()
        if isinstance(name, QLineEdit):
            name.selectAll()

    def _ask_portrait(self) -> None:
        choose_file(self, "Portrait", Path.home(), PICTURE_FILTER, self.set_portrait)

    def set_portrait(self, path: Path) -> None:
        def read_and_save() -> None:
            task = ThreadTask(lambda progress: portrait_from(path))
            if task.wait_with_progress(self.window(), "Reading the picture…"):
                self._save_portrait(self._campaign.statblocks.add_portrait(task.future.result()))

        self._attempt(read_and_save)

    def _restore_fully(self) -> None:
        self._save(self._campaign, "restore {} fully", replace(self.statblock, state=None))

    def _save_portrait(self, portrait_hash: str) -> None:
        self.live.flush()
        profile = copy_with(self.statblock.profile, portrait=portrait_hash)
        self._save(self._campaign, "portrait of {}", replace(self.statblock, profile=profile))

    def _statblock_with(self, profile: Profile) -> Statblock:
        """Return the statblock with the form's profile. The portrait is kept, since the form does not edit it."""
        return self.statblock.with_profile(self._ruleset, copy_with(profile, portrait=self.statblock.profile.portrait))

    def _save_profile(self, campaign: Campaign, profile: Profile) -> None:
        self.live.title = profile.name
        self._save(campaign, "edit {}", self._statblock_with(profile))

    def _save(self, campaign: Campaign, undo_template: str, statblock: Statblock) -> None:
        if statblock != self.statblock:
            # This is set before the write, so that the screen does not mistake it for a change made elsewhere.
            before, self.statblock = self.statblock, statblock
            try:
                campaign.statblocks.write(undo_template.format(before.profile.name), {self.key: statblock})
            except (Refusal, StorageError):
                self.statblock = before
                raise
            self._refresh_preview()

    def _refresh_preview(self) -> None:
        typed = self.form.valid_values()
        statblock = self._statblock_with(typed) if typed else self.statblock
        self.preview.show_statblock(statblock)
        set_text_or_hide(self.advice, stat_advice_text(self._ruleset, self.form))
        damage = describe_state(self._ruleset, statblock.target(self._ruleset)) if statblock.state else ""
        set_text_or_hide(self._saved_damage, f"It starts its next fight with: {damage}" if damage else "")
        self._restore_button.setVisible(statblock.state is not None)
        self._remove_portrait.setVisible(bool(statblock.profile.portrait))

    def event(self, event: QEvent) -> bool:
        # Inside the form, Del must not trigger the action that deletes the statblock.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and event.key() in DELETE_KEYS:
            event.accept()
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._preview_pane.setFixedWidth(max(280, min(480, self.width() - 650)))
