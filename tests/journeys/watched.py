"""The app as the command starts it, and a timer that writes down what its window shows and where."""

import json
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from gritkeeper.cli.main import main
from gritkeeper.ui.app import launch


class Presses(QObject):
    """Counts what reaches the app. A chord is one press."""

    count = clicks = 0

    def __init__(self, app):
        super().__init__(app)
        self._last = None
        app.installEventFilter(self)

    def eventFilter(self, watched, event):
        # A key that is a shortcut makes no press event, but every key is first offered as an override.
        if event.type() == QEvent.Type.ShortcutOverride and event.key() not in (Qt.Key.Key_Shift, Qt.Key.Key_Control):
            Presses.count += self._last != (event.timestamp(), event.key())
            self._last = event.timestamp(), event.key()
        Presses.clicks += event.type() == QEvent.Type.MouseButtonPress
        return False


def look(app):
    screen, model = app.screens.fight, app.screens.fight.model
    viewport = screen.table.viewport()
    places = {model.row(who).name: viewport.mapToGlobal(screen.table.row_rect(who).center()) for who in model.row_keys}
    places["chip"] = screen.tray.typed_chip.mapToGlobal(screen.tray.typed_chip.rect().center())
    places |= {chip.caption: chip.mapToGlobal(chip.rect().center()) for chip in screen.tray.attacks.chips}
    prompt, fight, front = screen.hit_controller.prompt, app.campaign.encounter.fight, QApplication.activeWindow()
    return {
        "turn": [fight.turn.round, fight.active and model.row(fight.active).name],
        "front": front.windowTitle() if front else "",
        "presses": Presses.count,
        "clicks": Presses.clicks,
        "selected": screen.inspector.name.text(),
        "done": app.campaign.encounter.done,
        "prompt": prompt.title.text() if prompt else "",
        "offered": screen.turn_bar.offers[0].offer.label if screen.turn_bar.offers else "",
        "chips": {model.row(who).name: [text for text, _ in model.row(who).chips] for who in model.row_keys},
        "focused": app.window.isActiveWindow(),
        "places": {name: point.toTuple() for name, point in places.items()},
        "order": [model.row(who).name for who in model.row_keys],
        "rows": {model.row(who).name: list(map(str, model.row(who).gauges)) for who in model.row_keys},
        "chip": screen.tray.typed_chip.caption if screen.tray.typed_chip.isVisible() else "",
        "receipt": screen.hit_controller.card.text() if screen.hit_controller.card.isVisible() else "",
        "undo": app.actions.by_id["undo"].text(),
    }


def start_watched(*arguments, start=launch.start):
    app, report = start(*arguments), Path(sys.argv[1])

    Presses(QApplication.instance())

    def write():
        # For whoever wants to look: the window after each step, beside the report.
        if not (picture := report.with_name(f"step {app.campaign.encounter.done}.png")).exists():
            app.window.grab().save(str(picture))
        report.with_suffix(".part").write_text(json.dumps(look(app)))
        report.with_suffix(".part").replace(report)

    QTimer(app.window, interval=30, timeout=write).start()
    return app


if __name__ == "__main__":
    launch.start = start_watched
    sys.exit(main(sys.argv[2:]))
