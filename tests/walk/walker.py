"""The walk's own process: the real app, with a timer that makes one move at each tick."""

import faulthandler
import os
import shutil
import sys
import threading
import traceback
from collections import Counter
from pathlib import Path
from random import Random
from time import monotonic

from PySide6.QtCore import QEvent, QObject, QThread, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QDesktopServices, QDrag
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu

from gritkeeper.campaign.files.user_folders import data_folder
from gritkeeper.dice.rolling import DEFAULT_RNG
from gritkeeper.domain.fight import status
from gritkeeper.ui.app.launch import start
from gritkeeper.ui.forecast import simulation_page
from tests.walk.campaign import make_campaign, make_imports, start_fight
from tests.walk.moves import Moves, front

_RARE_MOVES = {"menu_bar": 0.5, "resize": 0.3, "drop_file": 0.2, "paste": 1}
_WINDOW_MOVES = {"click": 30, "action": 14, "key": 16, "type": 10, "drag": 5, "hover": 3} | _RARE_MOVES
_BOARD_MOVES = _WINDOW_MOVES | {"hit": 12, "drag": 16, "type": 5}
_FORECAST_MOVES = _WINDOW_MOVES | {"click": 50, "action": 4, "type": 16, "drag": 1}
_SCREEN_MOVES = {"fight": _BOARD_MOVES, "party": _BOARD_MOVES, "forecast": _FORECAST_MOVES}
_DIALOG_MOVES = {"click": 8, "key": 6, "type": 6, "hover": 1, "paste": 0.7}
_DISPLAY_MOVES = {"click": 3, "key": 1, "hover": 1}
_SHARES = {"fight": 4, "encounters": 1, "bestiary": 1, "party": 1, "forecast": 1.5, "rules": 1}
_DIALOG_STEPS = (0, 1, 2, 3, 4, 6, 14)  # how many random moves a dialog gets, before Enter and then Esc
_VISIT_STEPS, _MAX_COMBATANTS = 25, 30
# The offscreen platform and the walk itself cause these.
_HARMLESS_WARNINGS = ("This plugin does not support", "Mouse event at", "requestActivate() called")
_HUNG_SECONDS, _LONGEST_WAIT_SECONDS, _PAUSE_SECONDS = 180, 2, 0.45
_FORECAST_FIGHTS = 3000  # two batches, so that new figures still replace drawn ones


class Walker(QObject):
    def __init__(self, game, steps, seed, campaign):
        super().__init__()
        self._game, self._steps, self._random, self._home = game, steps, Random(seed), Path.cwd()
        DEFAULT_RNG.seed(seed)
        simulation_page.FIGHTS = _FORECAST_FIGHTS
        self._journal = (self._home / "steps.txt").open("w", encoding="utf-8", errors="backslashreplace", buffering=1)
        if campaign:
            self._path = shutil.copyfile(campaign, self._home / "Walk.gritkeeper")
        else:
            self._path = make_campaign(self._home, game, self._random)
        self._app = start(self._path, demo=False)
        self._window = self._app.window
        self._window.showNormal()
        self._window.resize(1280, 720)
        make_imports(self._home, game)
        self._moves = Moves(self._app, self._random, self._home, self._note)
        self._done = self._next_visit = self._dialog_steps_left = self._dull_visits = 0
        self._wait_until, self._waits_for_forecast = 0.0, False
        self._screens, self._kinds, self._also, self._qt_warnings = Counter(), Counter(), Counter(), Counter()
        self._confine()
        self._watch_for_errors()
        self._ticks = QTimer(self, interval=0, timeout=self._tick)
        self._unblocker = QTimer(self, interval=200, timeout=self._leave_nested_loop)

    def run(self):
        began = monotonic()
        self._ticks.start()
        self._unblocker.start()
        status = QApplication.exec()
        self._app.close()
        seconds, busy = monotonic() - began, sum(os.times()[:4])
        print(f"{self._done} steps in {seconds:.0f} s ({busy:.0f} s of processor time), with {self._moves.drops} drops")
        tallies = {"By screen": self._screens, "By move": self._kinds, "Of those": self._also}
        for title, counts in (tallies | {"Qt warned": self._qt_warnings}).items():
            if counts:
                print(f"{title}: {', '.join(f'{name} {count}' for name, count in counts.most_common())}")
        return status or int(self._done < self._steps)

    def _confine(self):
        """Keep the app from quitting, printing and opening other programs, and give it a way to drag."""
        self._window.installEventFilter(self)
        QPrintDialog.exec = lambda dialog: 0
        QDesktopServices.openUrl = staticmethod(lambda url: True)
        QDrag.exec = lambda drag, *actions: self._moves.carry(drag.mimeData())

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Close:
            event.ignore()
            return True
        return False

    def _watch_for_errors(self):
        app_hook = sys.excepthook

        def hook(kind, error, trace):
            app_hook(kind, error, trace)
            QApplication.exit(1)

        def qt_message(kind, context, text):
            if kind != QtMsgType.QtDebugMsg and not text.startswith(_HARMLESS_WARNINGS):
                self._qt_warnings[repr(text[:100])] += 1
                self._note(f"Qt warns: {text}")

        sys.excepthook = hook
        sys.unraisablehook = threading.excepthook = lambda found: self._fail(found.exc_value)
        qInstallMessageHandler(qt_message)

    def _fail(self, error):
        traceback.print_exception(error)
        os._exit(1)

    def _note(self, text):
        top = front(self._window)
        place = self._app.current_screen.mode
        if top is not self._window:
            place += f", {type(top).__name__}"
        self._journal.write(f"{self._done:>6} [{place}] {text}\n")

    def _leave_nested_loop(self):
        """A move does not return while a menu or a dialog runs an event loop of its own."""
        if QThread.currentThread().loopLevel() > 1 and (top := front(self._window)) is not self._window:
            top.close()

    def _tick(self):
        faulthandler.dump_traceback_later(_HUNG_SECONDS, exit=True)
        if monotonic() < self._wait_until and (not self._waits_for_forecast or self._app.forecast_task.is_busy):
            QThread.msleep(15)
            return
        if self._done == self._steps or (data_folder() / "errors.log").stat().st_size:
            QApplication.exit(0)
            return
        top = front(self._window)
        if top is self._window and self._done >= self._next_visit:
            self._next_visit = self._done + _VISIT_STEPS
            self._visit()
            return
        self._done += 1
        self._screens[self._app.current_screen.name] += 1
        self._step(top)
        self._maybe_wait()

    def _step(self, top):
        if top is self._window:
            self._dialog_steps_left = self._random.choice(_DIALOG_STEPS)
        else:
            self._dialog_steps_left -= 1
        moves = (
            _SCREEN_MOVES.get(self._app.current_screen.name, _WINDOW_MOVES) if top is self._window else _DIALOG_MOVES
        )
        others = [each for each in QApplication.topLevelWidgets() if each.isVisible() and each is not self._window]
        others = sorted(others, key=lambda each: type(each).__name__)
        if top is not self._window:
            self._also["in a dialog or menu"] += 1
        elif others and self._random.random() < 0.04:
            top, moves = self._random.choice(others), _DISPLAY_MOVES
            self._also[f"in {type(top).__name__}"] += 1
        elif self._app.current_screen.name == "fight" and self._app.campaign.encounter.fight.turn.ended:
            self._also["in an ended fight"] += 1
        elif self._app.current_screen.mode == "past":
            self._also["looking back"] += 1
        if not QApplication.activePopupWidget() and QApplication.activeWindow() is not top:
            top.activateWindow()
            QApplication.processEvents()
            if front(self._window) not in (top, self._window) or not top.isVisible():
                return
        self._move(top, moves)

    def _move(self, top, moves):
        overdue = -self._dialog_steps_left
        if overdue > 2:
            self._note("close it")
            top.close()
        elif isinstance(top, QFileDialog):
            self._moves.choose_file(top)
        elif overdue > 0:
            self._moves.key(top, "Return" if overdue == 1 else "Esc")
        elif isinstance(top, QMenu) and self._random.random() < 0.8:
            self._moves.menu_item(top)
        else:
            [name] = self._random.choices(list(moves), list(moves.values()))
            self._kinds[name] += 1
            getattr(self._moves, name)(top)

    def _maybe_wait(self):
        """Now and then let the forecast finish, or pause for long enough that the app's timers fire."""
        chance, is_forecast = self._random.random(), self._app.current_screen.name == "forecast"
        self._waits_for_forecast = is_forecast and chance > 0.85
        if self._waits_for_forecast:
            self._wait_until = monotonic() + _LONGEST_WAIT_SECONDS
        elif chance < (0.06 if is_forecast else 0.015):
            self._wait_until = monotonic() + _PAUSE_SECONDS
        else:
            self._wait_until = 0

    def _visit(self):
        """Go back to the walk's campaign, to a fight worth playing, and to the screen that is furthest behind."""
        app = self._app
        is_away = app.campaign.path != self._path
        self._dull_visits = self._dull_visits + 1 if is_away or not self._is_worth_playing() else 0
        if self._dull_visits > 1 and is_away:
            self._note("reopen the walk's campaign")
            app.files.open(self._path)
        elif self._dull_visits > 1:
            self._note("start a new fight")
            app.show_screen("fight")
            app.screens.fight.attempt(lambda: start_fight(app.campaign, self._game, self._random))
        if front(self._window) is self._window:
            name = min(_SHARES, key=lambda name: self._screens[name] / _SHARES[name])
            self._note(f"go to {name}")
            app.actions.by_id[f"show_{name}"].trigger()

    def _is_worth_playing(self):
        campaign = self._app.campaign
        fight = campaign.encounter.fight
        standing = {
            each.side for who, each in fight.profiles.items() if status.is_standing(campaign.rulesets, fight, who)
        }
        return not fight.turn.ended and {"party", "enemy"} <= standing and len(fight.profiles) <= _MAX_COMBATANTS


def walk(game, steps, seed, campaign):
    sys.exit(Walker(game, steps, seed, campaign).run())
