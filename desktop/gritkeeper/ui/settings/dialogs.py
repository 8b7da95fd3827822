"""How the window looks, and what the players see. A choice applies as it is made."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QWidget

from gritkeeper.ui.app.main_window import sizes_with_room
from gritkeeper.ui.settings.preferences import DEFENCES, HEALTH, THEMES
from gritkeeper.ui.widgets.basic import Choice, Item, button, hbox, label, vbox
from gritkeeper.ui.widgets.theme import BOLD, font

if TYPE_CHECKING:
    from gritkeeper.ui.app.controller import AppController


class _Choices(QDialog):
    def __init__(self, desk: "AppController", title: str) -> None:
        super().__init__(desk.window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(460)
        self._preferences = desk.window.preferences
        self._form = QFormLayout(horizontalSpacing=16, verticalSpacing=10)
        self._form.setLabelAlignment(Qt.AlignmentFlag.AlignVCenter)

    def _choice(self, name: str, options: Mapping[Any, str], now: object, chosen: Callable[[Any], object]) -> Choice:
        box, values = Choice(), list(options)
        box.setAccessibleName(name)
        box.addItems(list(options.values()))
        box.setCurrentIndex(values.index(now) if now in values else 0)
        box.currentIndexChanged.connect(lambda at: chosen(values[at]))
        self._form.addRow(label(name, "muted"), box)
        return box

    def _preference(self, name: str, options: Mapping[Any, str], key: str) -> Choice:
        return self._choice(name, options, getattr(self._preferences, key), partial(setattr, self._preferences, key))

    def _lay_out(self, first: QWidget, *under: Item) -> None:
        title, done = label(self.windowTitle(), face=font(18, BOLD)), button("Done", self.accept, "primary")
        self.setLayout(vbox(title, self._form, *under, hbox(None, done), gap=14, margins=(20, 16)))
        done.setDefault(True)
        first.setFocus()


class AppearanceDialog(_Choices):
    def __init__(self, desk: "AppController") -> None:
        super().__init__(desk, "Appearance")
        self._at_start = desk.window.text_size
        self._fitting = sizes_with_room(desk.window.screen(), self._at_start)
        sizes = sorted({*self._fitting, self._preferences.text_size})
        self.theme = self._preference("Theme", THEMES, "theme")
        self.text_size = self._preference("Text size", {size: f"{size}%" for size in sizes}, "text_size")
        self.animation = QCheckBox("Animate call-outs, here and on the player display")
        self.animation.setChecked(self._preferences.animation)
        self.animation.toggled.connect(partial(setattr, self._preferences, "animation"))
        kept = "You come back where you are." if desk.campaign.path else "This demo starts afresh."
        self._note = label(f"A new size needs a restart. {kept}", "muted", font(13), wrap=True)
        self.restart = button("Restart now", desk.restart)
        self._lay_out(self.theme, restarting := hbox(self._note, self.restart), self.animation)
        restarting.setStretch(0, 1)
        self.text_size.currentIndexChanged.connect(self._resized)
        self._resized()

    def _resized(self) -> None:
        self.restart.setEnabled(min(self._preferences.text_size, self._fitting[-1]) != self._at_start)


class PlayersDialog(_Choices):
    def __init__(self, desk: "AppController") -> None:
        super().__init__(desk, "What the players see")
        showing = desk.showing
        self.health = self._preference("Enemies' health", HEALTH, "enemy_health")
        self.defences = self._preference("Enemies' defences", DEFENCES, "enemy_defences")
        self.monitor = self._choice("Show the display", showing.places(), showing.place, showing.move_to)
        never = (
            "This goes for the printed handout too. They never see notes, attacks, the log, anyone hidden or still to "
            "arrive, or the name or portrait of one who has an alias."
        )
        self._lay_out(self.health, label(never, "muted", font(13), wrap=True))
