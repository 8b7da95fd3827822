"""The dialogs for how the window looks and for what the players see. Each choice applies as soon as it is made."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from gritkeeper.ui.settings.preferences import ENEMY_DEFENCES, ENEMY_HEALTH, THEMES, Preferences, text_sizes_that_fit
from gritkeeper.ui.widgets.controls import ComboBox, button
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import LayoutItem, Stretch, hbox, vbox
from gritkeeper.ui.widgets.theme import BOLD, font


class _PreferencesDialog(Dialog):
    def __init__(self, window: QWidget, preferences: Preferences, title: str) -> None:
        super().__init__(window, title)
        self.setMinimumWidth(460)
        self._preferences = preferences
        self._form = QFormLayout(horizontalSpacing=16, verticalSpacing=10)
        self._form.setLabelAlignment(Qt.AlignmentFlag.AlignVCenter)

    def _add_choice(
        self, name: str, options: Mapping[Any, str], current: object, on_chosen: Callable[[Any], object]
    ) -> ComboBox:
        box, values = ComboBox(name, options.values()), list(options)
        box.setCurrentIndex(values.index(current) if current in values else 0)
        box.currentIndexChanged.connect(lambda index: on_chosen(values[index]))
        self._form.addRow(label(name, "muted"), box)
        return box

    def _add_preference(self, name: str, options: Mapping[Any, str], attribute: str) -> ComboBox:
        save = partial(setattr, self._preferences, attribute)
        return self._add_choice(name, options, getattr(self._preferences, attribute), save)

    def _lay_out(self, focus: QWidget, *below_form: LayoutItem) -> None:
        title, done = label(self.windowTitle(), face=font(18, BOLD)), button("Done", self.accept, "primary")
        self.setLayout(vbox(title, self._form, *below_form, hbox(None, done), gap=14, margins=(20, 16)))
        done.setDefault(True)
        focus.setFocus()


class AppearanceDialog(_PreferencesDialog):
    def __init__(
        self, window: QWidget, preferences: Preferences, text_size: int, has_file: bool, restart: Callable[[], None]
    ) -> None:
        """`text_size` is the one that the app is running at, and `has_file` is whether the campaign has a file."""
        super().__init__(window, preferences, "Appearance")
        self._current_size, self._sizes_that_fit = text_size, text_sizes_that_fit(window.screen(), text_size)
        sizes = sorted({*self._sizes_that_fit, preferences.text_size})
        self.theme = self._add_preference("Theme", THEMES, "theme")
        self.text_size = self._add_preference("Text size", {size: f"{size}%" for size in sizes}, "text_size")
        self.animation = QCheckBox("Animate call-outs, here and on the player display")
        self.animation.setChecked(preferences.animation)
        self.animation.toggled.connect(partial(setattr, preferences, "animation"))
        outcome = "You come back where you are." if has_file else "This demo starts afresh."
        note = label(f"A new size needs a restart. {outcome}", "muted", font(13), wrap=True)
        self.restart = button("Restart now", restart)
        restart_row = hbox(Stretch(note), self.restart)
        self._lay_out(self.theme, restart_row, self.animation)
        self.text_size.currentIndexChanged.connect(self._enable_restart)
        self._enable_restart()

    def _enable_restart(self) -> None:
        size_after_restart = min(self._preferences.text_size, max(self._sizes_that_fit))
        self.restart.setEnabled(size_after_restart != self._current_size)


class PlayersDialog(_PreferencesDialog):
    def __init__(
        self, window: QWidget, preferences: Preferences, places: dict[str, str], place: str, move: Callable[[str], None]
    ) -> None:
        """`places` names the places that the player display can `move` to, and `place` is where it is."""
        super().__init__(window, preferences, "What the players see")
        self.health = self._add_preference("Enemies' health", ENEMY_HEALTH, "enemy_health")
        self.defences = self._add_preference("Enemies' defences", ENEMY_DEFENCES, "enemy_defences")
        self.monitor = self._add_choice("Show the display", places, place, move)
        note = (
            "This goes for the handout and their recap too. They never see notes, attacks, the log, anyone hidden or "
            "still to arrive, or the name or portrait of a combatant who has an alias."
        )
        self.shows_name = QCheckBox("Show this campaign's name between fights")
        self._lay_out(self.health, label(note, "muted", font(13), wrap=True), self.shows_name)
