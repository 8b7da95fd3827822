"""The controls for a forecast's tactics."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.tactics import Tactics
from gritkeeper.ui.forms.editors import choice_editor
from gritkeeper.ui.widgets.labels import caption
from gritkeeper.ui.widgets.layouts import vbox

_TARGETINGS = {"Focus on one target at a time": "focus", "Spread attacks at random": "spread"}


class TacticsPanel(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.party = choice_editor("The party: tactic", _TARGETINGS)
        self.enemies = choice_editor("The enemies: tactic", _TARGETINGS)
        self.enemies.write("spread")
        layout = vbox(gap=10)
        for name, editor in (("The party", self.party), ("The enemies", self.enemies)):
            editor.changed.connect(self.changed)
            layout.addLayout(vbox(caption(name), editor.widget, gap=4))
        self.setLayout(layout)

    @property
    def tactics(self) -> Tactics:
        return Tactics(self.party.read(), self.enemies.read())

    def fill(self, request: ForecastRequest) -> None:
        """Show only the controls that this fight calls for."""
        self.setVisible(request.has_both_sides)
