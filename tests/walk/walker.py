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
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox

from gritkeeper.campaign.files.user_folders import data_folder
from gritkeeper.dice.rolling import DEFAULT_RNG
from gritkeeper.domain.fight import status
from gritkeeper.ui.app.launch import start
from gritkeeper.ui.forecast import simulation_page
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.timers import Timer
from tests.walk.campaign import make_campaign, start_fight, write_files_to_import
from tests.walk.moves import Moves, input_window

# The keys of these tables are methods of `Moves`, and the values are their weights.
_RARE_MOVES = {"menu_bar": 0.5, "resize": 0.3, "drop_file": 0.2, "paste": 1}
_WINDOW_MOVES = {"click": 30, "action": 14, "key": 16, "type": 10, "drag": 5, "hover": 3} | _RARE_MOVES
_BOARD_MOVES = _WINDOW_MOVES | {"hit": 12, "drag": 16, "type": 5}
_FORECAST_MOVES = _WINDOW_MOVES | {"click": 50, "action": 4, "type": 16, "drag": 1}
_SCREEN_MOVES = {"fight": _BOARD_MOVES, "party": _BOARD_MOVES, "forecast": _FORECAST_MOVES}
_DIALOG_MOVES = {"click": 8, "key": 6, "type": 6, "hover": 1, "paste": 0.7}
_DISPLAY_MOVES = {"click": 3, "key": 1, "hover": 1}
# The steps are shared among the screens in these proportions. A visit is a run of steps that starts on one screen.
_SCREEN_SHARES = {"fight": 4, "encounters": 1, "bestiary": 1, "party": 1, "journal": 1, "forecast": 1.5, "rules": 1}
_DIALOG_STEPS = (0, 1, 2, 3, 4, 6, 14)  # how many random moves a dialog gets, before Enter and then Esc
_VISIT_STEPS, _MAX_COMBATANTS = 25, 30
# The offscreen platform and the walk itself cause these.
_HARMLESS_WARNINGS = ("This plugin does not support", "Mouse event at", "requestActivate() called")
_HUNG_SECONDS, _LONGEST_WAIT_SECONDS, _PAUSE_SECONDS = 180, 2, 0.45
_FORECAST_FIGHTS = 3000  # two batches, so that a result still replaces one that is showing


class Walker(QObject):
    def __init__(self, game, steps, seed, campaign):
        super().__init__()
        self._game, self._steps, self._random, self._home = game, steps, Random(seed), Path.cwd()
        DEFAULT_RNG.seed(seed)
        simulation_page.FIGHTS = _FORECAST_FIGHTS
        self._step_log = (self._home / "steps.txt").open("w", encoding="utf-8", errors="backslashreplace", buffering=1)
        if campaign:
            self._path = shutil.copyfile(campaign, self._home / "Walk.gritkeeper")
        else:
            self._path = make_campaign(self._home, game, self._random)
        self._app = start(self._path, demo=False)
        self._window = self._app.window
        self._window.showNormal()
        self._window.resize(1280, 720)
        write_files_to_import(self._home, game)
        self._moves = Moves(self._app, self._random, self._home, self._log_step)
        self._steps_done = self._next_visit = self._dialog_steps_left = self._useless_visits = 0
        self._wait_until, self._waits_for_forecast = 0.0, False
        self._steps_by_screen, self._steps_by_move, self._steps_by_situation, self._qt_warnings = (
            Counter(),
            Counter(),
            Counter(),
            Counter(),
        )
        self._replace_system_services()
        self._watch_for_errors()
        self._step_timer = Timer(self, interval=0, timeout=self._tick)  # the GM can do nothing while a job pauses
        self._nested_loop_timer = QTimer(self, interval=200, timeout=self._leave_nested_loop)

    def run(self):
        began = monotonic()
        self._step_timer.start()
        self._nested_loop_timer.start()
        exit_status = QApplication.exec()
        self._app.close()
        seconds, cpu_seconds = monotonic() - began, sum(os.times()[:4])
        times = f"{seconds:.0f} s ({cpu_seconds:.0f} s of processor time)"
        print(f"{self._steps_done} steps in {times}, with {self._moves.drops} drops")
        counters = {
            "By screen": self._steps_by_screen,
            "By move": self._steps_by_move,
            "Of those": self._steps_by_situation,
        }
        for title, counts in (counters | {"Qt warned": self._qt_warnings}).items():
            if counts:
                print(f"{title}: {', '.join(f'{name} {count}' for name, count in counts.most_common())}")
        if exit_status == 0 and self._steps_done < self._steps:
            return 1
        return exit_status

    def _replace_system_services(self):
        """Keep the app from quitting, printing and opening other programs, and give it a way to drag."""
        self._window.installEventFilter(self)
        QPrintDialog.exec = lambda dialog: 0
        QDesktopServices.openUrl = staticmethod(lambda url: True)
        QDrag.exec = lambda drag, *actions: self._moves.finish_drag(drag.mimeData())

    def eventFilter(self, watched, event):
        """Keep the main window from closing."""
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
                self._log_step(f"Qt warns: {text}")

        sys.excepthook = hook
        sys.unraisablehook = threading.excepthook = lambda found: self._fail(found.exc_value)
        qInstallMessageHandler(qt_message)

    def _fail(self, error):
        traceback.print_exception(error)
        os._exit(1)

    def _log_step(self, text):
        top = input_window(self._window)
        place = self._app.current_screen.mode
        if top is not self._window:
            place += f", {type(top).__name__}"
        self._step_log.write(f"{self._steps_done:>6} [{place}] {text}\n")

    def _leave_nested_loop(self):
        """Close a menu or a dialog that runs an event loop of its own, since the move that opened it cannot return."""
        if QThread.currentThread().loopLevel() > 1 and (top := input_window(self._window)) is not self._window:
            top.close()

    def _tick(self):
        faulthandler.dump_traceback_later(_HUNG_SECONDS, exit=True)
        if self._is_waiting():
            QThread.msleep(15)
            return
        if self._steps_done == self._steps or (data_folder() / "errors.log").stat().st_size:
            QApplication.exit(0)
            return
        top = input_window(self._window)
        if top is self._window and self._steps_done >= self._next_visit:
            self._next_visit = self._steps_done + _VISIT_STEPS
            self._start_visit()
            return
        self._steps_done += 1
        self._steps_by_screen[self._app.current_screen.name] += 1
        self._step(top)
        self._maybe_wait()

    def _step(self, top):
        if top is self._window:
            self._dialog_steps_left = self._random.choice(_DIALOG_STEPS)
            moves = _SCREEN_MOVES.get(self._app.current_screen.name, _WINDOW_MOVES)
        else:
            self._dialog_steps_left -= 1
            moves = _DIALOG_MOVES
        others = [each for each in QApplication.topLevelWidgets() if each.isVisible() and each is not self._window]
        others = sorted(others, key=lambda each: type(each).__name__)
        if top is not self._window:
            self._steps_by_situation["in a dialog or menu"] += 1
        elif others and self._random.random() < 0.04:
            top, moves = self._random.choice(others), _DISPLAY_MOVES
            self._steps_by_situation[f"in {type(top).__name__}"] += 1
        elif self._app.current_screen.name == "fight" and self._app.campaign.encounter.fight.turn.ended:
            self._steps_by_situation["in an ended fight"] += 1
        elif self._app.current_screen.mode == "past":
            self._steps_by_situation["looking back"] += 1
        if not QApplication.activePopupWidget() and QApplication.activeWindow() is not top:
            top.activateWindow()
            QApplication.processEvents()
            if input_window(self._window) not in (top, self._window) or not top.isVisible():
                return
        self._move(top, moves)

    def _move(self, top, moves):
        extra_steps = -self._dialog_steps_left
        if extra_steps > 2 and isinstance(top, QMessageBox):  # to cancel its question would keep its dialog open
            answer = self._random.choice(top.buttons())
            self._log_step(f"answer {answer.text()!r}")
            answer.click()
        elif extra_steps > 2:
            self._log_step("close it")
            top.close()
        elif isinstance(top, QFileDialog):
            self._moves.choose_file(top)
        elif extra_steps > 0:
            self._moves.key(top, "Return" if extra_steps == 1 else "Esc")
        elif isinstance(top, QMenu) and self._random.random() < 0.8:
            self._moves.menu_item(top)
        else:
            [name] = self._random.choices(list(moves), list(moves.values()))
            self._steps_by_move[name] += 1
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

    def _is_waiting(self):
        """Return whether the wait goes on. It ends early once nothing is left that could happen during it."""
        ms_left = 1000 * (self._wait_until - monotonic())
        if ms_left <= 0:
            return False
        if self._waits_for_forecast:
            return self._app.forecast_task.is_busy
        if any(task.is_busy for task in self._window.findChildren(ProcessTask)):
            return True
        if any(0 <= timer.remainingTime() < ms_left for timer in self._window.findChildren(QTimer)):
            return True
        self._wait_until = 0
        return False

    def _start_visit(self):
        """Go to the screen that is furthest behind its share of the steps.

        If two visits in a row find another campaign open, or a fight that cannot be played, put that right first.
        """
        app = self._app
        is_other_campaign = app.campaign.path != self._path
        if is_other_campaign or not self._is_fight_playable():
            self._useless_visits += 1
        else:
            self._useless_visits = 0
        if self._useless_visits > 1 and is_other_campaign:
            self._log_step("reopen the walk's campaign")
            app.files.open(self._path)
        elif self._useless_visits > 1:
            self._log_step("start a new fight")
            app.show_screen("fight")
            app.screens.fight.attempt(lambda: start_fight(app.campaign, self._game, self._random))
        if input_window(self._window) is self._window:
            name = min(_SCREEN_SHARES, key=lambda name: self._steps_by_screen[name] / _SCREEN_SHARES[name])
            self._log_step(f"go to {name}")
            app.actions.by_id[f"show_{name}"].trigger()

    def _is_fight_playable(self):
        campaign = self._app.campaign
        fight = campaign.encounter.fight
        standing = {
            each.side for who, each in fight.profiles.items() if status.is_standing(campaign.rulesets, fight, who)
        }
        return not fight.turn.ended and {"party", "enemy"} <= standing and len(fight.profiles) <= _MAX_COMBATANTS


def walk(game, steps, seed, campaign):
    sys.exit(Walker(game, steps, seed, campaign).run())
