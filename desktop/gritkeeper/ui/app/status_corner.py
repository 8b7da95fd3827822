"""The window's top right corner: which campaign is open, and how its file fares."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.ui.widgets.basic import action_button, button, caption, container, hbox, label, tooltip
from gritkeeper.ui.widgets.theme import font, metrics


class StatusCorner(QWidget):
    def __init__(self, actions: Mapping[str, QAction], recall_trouble: Callable[[], None]) -> None:
        super().__init__()
        self._saved = label("", "muted", font(12))
        self.start_own = action_button(actions["new_campaign"], "Start my campaign", "invitation")
        self._demo = container(hbox(caption("This is a demo", "armor"), self.start_own))
        display = action_button(actions["display"], "Player display", "small")
        self.trouble = button("Not being saved", recall_trouble, "warning", "Click for the ways on")
        self.flaws = action_button(actions["flaws"], "Damaged records", "warning")
        self.setLayout(hbox(self.trouble, self.flaws, self._demo, display, self._saved, gap=12, margins=(10, 1)))

    def describe(self, campaign: Campaign, is_read_only: bool, unsaved: Sequence[str]) -> None:
        if is_read_only:
            state = "read-only"
        elif campaign.path is None:
            state = "not saved"
        else:
            state = "not all saved" if unsaved else "saved"
        name = metrics(12).elidedText(campaign.name, Qt.TextElideMode.ElideMiddle, 190)
        self._saved.setText(f"{name} · {state}" if self.trouble.isHidden() else name)
        self._saved.setToolTip(tooltip("\n".join((*unsaved, str(campaign.path or ""))).strip()))
        self._demo.setVisible(campaign.is_demo)
