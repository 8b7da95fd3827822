"""The window's top right corner, which names the open campaign and says whether it is being saved."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.ui.widgets.controls import action_button, button
from gritkeeper.ui.widgets.labels import caption, label, tooltip
from gritkeeper.ui.widgets.layouts import container, hbox
from gritkeeper.ui.widgets.theme import font, metrics


def _shown_while_enabled(action: QAction, text: str) -> QWidget:
    widget = action_button(action, text, "invitation")
    widget.hide()
    action.enabledChanged.connect(widget.setVisible)
    return widget


class StatusCorner(QWidget):
    def __init__(self, actions: Mapping[str, QAction], explain_save_warning: Callable[[], None]) -> None:
        super().__init__()
        self._status = label("", "muted", font(12))
        self.new_campaign = action_button(actions["new_campaign"], "Start my campaign", "invitation")
        self._demo_banner = container(hbox(caption("This is a demo", "armor"), self.new_campaign))
        player_display = action_button(actions["display"], "Player display", "small")
        self.save_warning = button("Not being saved", explain_save_warning, "warning", "Click to see what you can do")
        self.damage_warning = action_button(actions["flaws"], "Damaged records", "warning")
        recap = (
            _shown_while_enabled(actions["recap_back"], "Back"),
            _shown_while_enabled(actions["recap_page"], "Next page"),
            _shown_while_enabled(actions["recap_down"], "Take the recap down"),
        )
        parts = self.save_warning, self.damage_warning, self._demo_banner, *recap, player_display, self._status
        self._is_demo, self._recap_down = False, actions["recap_down"]
        self._recap_down.enabledChanged.connect(player_display.setHidden)  # the recap's buttons need the room
        self._recap_down.enabledChanged.connect(self._show_demo_banner)
        self.setLayout(hbox(*parts, gap=12, margins=(10, 1)))

    def show_status(self, campaign: Campaign, is_read_only: bool, cannot_save: bool, unsaved: Sequence[str]) -> None:
        """`unsaved` has a sentence for each form that holds typing which is not yet saved."""
        if is_read_only:
            state = "read-only"
        elif campaign.path is None:
            state = "not saved"
        else:
            state = "not all saved" if unsaved else "saved"
        name = metrics(12).elidedText(campaign.name, Qt.TextElideMode.ElideMiddle, 190)
        self.save_warning.setVisible(cannot_save)
        self._status.setText(name if cannot_save else f"{name} · {state}")
        self._status.setToolTip(tooltip("\n".join((*unsaved, str(campaign.path or ""))).strip()))
        self._is_demo = campaign.is_demo
        self._show_demo_banner()
        self.show()

    def _show_demo_banner(self) -> None:
        self._demo_banner.setVisible(self._is_demo and not self._recap_down.isEnabled())
