"""Runs the real app, and keeps writing the state of its window to a JSON file for a test in another process to read.

Usage: python -m tests.journeys.reporting_app STATE_FILE [the app's own arguments]
"""

import json
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QThread, QTimer
from PySide6.QtWidgets import QApplication

from gritkeeper.cli.main import main
from gritkeeper.domain.fight.state import is_extra_slot
from gritkeeper.ui.app import launch

_REPORT_MS = 20
_MODIFIER_KEYS = Qt.Key.Key_Shift, Qt.Key.Key_Control


class InputCounter(QObject):
    """Counts the key presses and clicks that reach the app. A key with modifiers counts as one press."""

    def __init__(self, application):
        super().__init__(application)
        self.key_presses = self.clicks = 0
        self._last_key = None
        application.installEventFilter(self)

    def eventFilter(self, watched, event):
        # A key that is a shortcut makes no press event, but every key is first offered as an override.
        if event.type() == QEvent.Type.ShortcutOverride and event.key() not in _MODIFIER_KEYS:
            key = event.timestamp(), event.key()
            if key != self._last_key:  # the same event is seen again for each parent widget
                self.key_presses += 1
            self._last_key = key
        elif event.type() == QEvent.Type.MouseButtonPress:
            self.clicks += 1
        return False


def first_rows(screen):
    """Return the keys of the table's rows, without those of a combatant's later turns."""
    return [key for key in screen.model.row_keys if not is_extra_slot(key)]


def positions(screen):
    """Return where on the monitor each row, each attack's chip and the typed chip are."""
    table, model = screen.table, screen.model
    points = {
        model.row(who).name: table.viewport().mapToGlobal(table.row_rect(who).center()) for who in first_rows(screen)
    }
    chips = {"typed chip": screen.tray.typed_chip} | {chip.caption: chip for chip in screen.tray.attacks.chips}
    cards = (card for abilities in screen.inspector.acting.lists.values() for card in abilities.chips)
    chips |= {f"card {card.attack.name}": card for card in cards}
    points |= {name: chip.mapToGlobal(chip.rect().center()) for name, chip in chips.items()}
    return {name: point.toTuple() for name, point in points.items()}


def window_state(app, counter):
    screen, encounter, active_window = app.screens.fight, app.campaign.encounter, QApplication.activeWindow()
    fight, prompt, receipt_card = encounter.fight, screen.hit_controller.prompt, screen.hit_controller.card
    typed_chip, offers = screen.tray.typed_chip, screen.turn_bar.offers
    rows = [screen.model.row(who) for who in first_rows(screen)]
    return {
        "is_active": app.window.isActiveWindow(),
        "active_title": active_window.windowTitle() if active_window else "",
        "is_dragging": QThread.currentThread().loopLevel() > 1,  # a drag runs an event loop of its own
        "key_presses": counter.key_presses,
        "clicks": counter.clicks,
        "log_entries": encounter.done,
        "turn": [fight.turn.round, fight.active and screen.model.row(fight.active).name],
        "order": [row.name for row in rows],
        "gauges": {row.name: [str(gauge) for gauge in row.gauges] for row in rows},
        "conditions": {row.name: [chip.text for chip in row.chips] for row in rows},
        "selected": screen.inspector.name.text(),
        "typed_chip": typed_chip.caption if typed_chip.isVisible() else "",
        "receipt": receipt_card.text() if receipt_card.isVisible() else "",
        "prompt": prompt.title.text() if prompt else "",
        "offer": offers[0].offer.label if offers else "",
        "offer_text": offers[0].offer.text if offers else "",
        "last_lines": [line.headline for line in encounter.last_lines()],
        "has_ended": fight.turn.ended,
        "undo": app.actions.by_id["undo"].text(),
        "positions": positions(screen),
    }


def start_and_report(start, state_file, *arguments):
    app = start(*arguments)
    counter = InputCounter(QApplication.instance())

    def write_state():
        partial_file = state_file.with_suffix(".part")  # so that the test never reads half a file
        partial_file.write_text(json.dumps(window_state(app, counter)))
        partial_file.replace(state_file)

    QTimer(app.window, interval=_REPORT_MS, timeout=write_state).start()
    return app


if __name__ == "__main__":
    launch.start = partial(start_and_report, launch.start, Path(sys.argv[1]))
    sys.exit(main(sys.argv[2:]))
