"""Times the Journal in a process that has imported no more than the app has: `journal_child CAMPAIGN`."""

import json
import os
import sys
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtWidgets import QApplication

from gritkeeper.ui.app.launch import start


def handle_events_for(seconds):
    """Return the longest that one turn of the event loop took, in milliseconds."""
    ticks = [time.perf_counter()]
    while ticks[-1] < ticks[0] + seconds:
        QApplication.processEvents()
        time.sleep(0.001)
        ticks.append(time.perf_counter())
    return 1000 * max(later - earlier for earlier, later in pairwise(ticks))


def time_opening(app):
    began = time.perf_counter()
    app.show_screen("journal")
    QApplication.processEvents()  # which paints it
    return 1000 * (time.perf_counter() - began)


if __name__ == "__main__":
    app = start(Path(sys.argv[1]), demo=False)
    app.show_screen("fight")
    handle_events_for(0.3)
    while not app.campaign.connection.is_mirrored:
        handle_events_for(0.1)
    first, stall = time_opening(app), handle_events_for(0.7)
    app.show_screen("fight")
    handle_events_for(0.1)
    app.campaign.rename("Changed")
    print(json.dumps([first, stall, time_opening(app)]), flush=True)
    app.show_screen("fight")  # the app starts on the screen that it was left on
    app.close()
    os._exit(0)
