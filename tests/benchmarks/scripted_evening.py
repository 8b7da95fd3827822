"""Plays an evening in a campaign through the real window, and prints the stalls and their floor as JSON.

It needs a process of its own, since the first use of a screen or a dialog pays for its imports.
It uses the settings and the backups of whoever runs it, so give it its own XDG folders, as `waiting.py` does.
Usage: python -m tests.benchmarks.scripted_evening CAMPAIGN FOLDER
"""

import gc
import json
import sys
from pathlib import Path

from PySide6.QtWidgets import QAbstractSlider

from gritkeeper.ui.app.launch import start
from tests.benchmarks.measuring import time_ms
from tests.benchmarks.watchdog import Watchdog, pause, pause_until
from tests.driver import Gm

# After each step. It is longer than the pauses after which the window does its delayed work, such as the tray's odds.
_STEP_PAUSE_MS = 350
_ROUNDS = 4
_ENEMIES = ("hive queen", "5 slag hound", "4 grafted rigger", "8 drone")


class _RunningGm(Gm):
    def __init__(self, app):
        self.app, self.window = app, app.window


class Evening:
    """Each of the methods is a generator, which yields the name of a step and then takes that step."""

    def __init__(self, gm, folder):
        self.gm, self._folder = gm, folder
        self.opening_ms = {}  # from the key to the painted screen, at the first visit to each

    def steps(self):
        yield from self._prepare()
        yield from self._build_encounter()
        yield from self._forecast()
        yield from self._print()
        yield from self._begin()
        for _ in range(_ROUNDS):
            yield from self._play_round()
        yield from self._correct()
        yield from self._play_during_backup()
        yield from self._end_and_rest()

    def _visit(self, name):
        is_first = name != "fight" and name not in self.opening_ms
        yield f"the {name.capitalize()} screen, {'first' if is_first else 'later'} visit"
        duration = time_ms(lambda: self.gm.menu(f"show_{name}"))
        self.opening_ms.setdefault(name, duration)
        assert self.gm.app.current_screen.name == name

    def _prepare(self):
        gm = self.gm
        yield "the first seconds, and the opening backup"
        pause(3200)
        yield "a hit in last week's fight"
        gm.enter("7 fire")
        yield "the Fight screen's search of the bestiary"
        gm.press("B")
        gm.type("drone")
        gm.press("Esc")
        for name in ("party", "rules", "bestiary"):
            yield from self._visit(name)
        for text in ("beast 77", "hive quen", "foreman"):
            yield "searching the bestiary"
            gm.press("Ctrl+F")
            gm.type(text)
            yield "opening a statblock"
            pause_until(lambda: gm.app.current_screen.editor)
        yield from self._print_many()
        yield "opening a statblock"
        gm.press("Ctrl+F")
        gm.type("vent stalker")
        pause_until(lambda: gm.app.current_screen.editor.statblock.profile.name == "Vent Stalker")
        yield "editing a statblock"
        gm.press("F2", "End")
        gm.type(" II")
        gm.autosave_now()

    def _print_many(self):
        gm = self.gm
        yield "searching the bestiary"
        gm.press("Ctrl+F")
        gm.type("beast 77")
        yield "the print preview of a statblock"
        gm.press("Ctrl+P")
        yield "the print preview of some 300 statblocks"
        gm.dialog.which.setCurrentIndex(1)
        assert gm.dialog.printout.block_count > 200
        yield "a PDF of them"
        gm.dialog.save_pdf(self._folder / "many.pdf")
        gm.press("Esc")

    def _build_encounter(self):
        gm = self.gm
        yield from self._visit("encounters")
        yield "a new encounter: its dialog"
        gm.press("Ctrl+N")
        yield "a new encounter: creating it"
        gm.enter("The hive")
        for text in _ENEMIES:
            yield "adding enemies: searching"
            gm.type(text)
            yield "adding enemies: Enter"
            gm.press("Return")
        assert len(gm.app.current_screen.encounter.fight.profiles) > 20
        yield "the encounter's forecast in one line"
        pause(1500)
        yield "the badges in the list of encounters"
        screen = gm.app.current_screen
        pause_until(lambda: screen.outlooks.answer_for(screen.encounter.id))
        for _ in range(3):
            screen.encounters.verticalScrollBar().triggerAction(QAbstractSlider.SliderAction.SliderPageStepAdd)
            pause(700)

    def _forecast(self):
        gm = self.gm
        yield from self._visit("forecast")
        yield "a forecast of the whole fight"
        pause(4000)
        screen = gm.app.current_screen
        first, *others = screen.tabs.values()
        for tab in (*others, first):
            yield f"the forecast's page “{tab.text()}”"
            gm.click(tab)
            pause_until(lambda: screen.page.export_tables or not screen.page.is_busy)
            pause(1000)
        yield from self._visit("encounters")

    def _print(self):
        gm = self.gm
        yield "the print preview of the encounter"
        gm.press("Ctrl+P")
        for row in (0, 1):
            yield f"the print preview: {gm.dialog.layouts.item(row).text()}"
            gm.dialog.layouts.setCurrentRow(row)
            yield "saving a PDF"
            gm.dialog.save_pdf(self._folder / "evening.pdf")
        gm.press("Esc")
        assert (self._folder / "evening.pdf").exists()

    def _begin(self):
        gm = self.gm
        yield "running the encounter"
        gm.press("Ctrl+R")
        yield "opening the player display"
        gm.press("F5")
        yield "the initiative dialog"
        gm.press("N")
        for field in gm.dialog.fields.values():
            field.setText(field.text() or "30")
        yield "beginning the fight"
        gm.click(gm.dialog.confirm)
        assert gm.fight.has_begun

    def _standing(self, is_enemy):
        fight, rows = self.gm.fight, self.gm.screen.model.row_numbers
        standing = (fight.profiles[who] for who in fight.lineup if who in rows and self.gm.encounter.is_standing(who))
        return [profile.name for profile in standing if profile.side.is_enemy == is_enemy]

    def _select(self, *names):
        self.gm.screen.select_and_show(self.gm.who(names[0]))
        self.gm.combatant_table.select([self.gm.who(name) for name in names])
        self.gm.settle()

    def _answer_prompts(self):
        gm = self.gm
        for _ in range(30):
            if not gm.prompt:
                return
            if not hasattr(gm.prompt, "fields"):
                gm.press("1")
            elif gm.prompt.roll_button.isVisible():
                gm.let_the_app_roll()
            else:
                gm.press("1" if any(field.needs_value for field in gm.prompt.fields) else "Return")
        raise AssertionError(f"the prompt stays open: {gm.prompt_title()}")

    def _attack(self, attacker, index, *targets):
        gm, done = self.gm, self.gm.encounter.done
        self._select(attacker)
        gm.pick_up(gm.inspector_attacks()[index])
        self._select(*targets)
        gm.hover(targets[0])
        gm.drop()
        self._answer_prompts()
        assert gm.encounter.done > done

    def _play_round(self):
        gm = self.gm
        for name in self._standing(is_enemy=True)[:5]:
            yield "selecting a target, and its odds"
            self._select(name)
            yield "typing a hit"
            gm.enter("1 kinetic")
            self._answer_prompts()
        yield "dragging a player's attack"
        self._attack("Tamsin", 0, "Hive Queen")
        yield "dragging an enemy's attack"
        self._attack("Hive Queen", 0, "Orla")
        yield "an area attack on the party"
        self._attack("Hive Queen", 1, *self._standing(is_enemy=False))
        yield "healing the party"
        self._select(*(profile.name for profile in gm.fight.profiles.values() if profile.side.is_party))
        gm.enter("+20")
        yield "an area hit on the enemies"
        self._select(*self._standing(is_enemy=True))
        gm.enter("1 fire")
        self._answer_prompts()
        yield "undo and redo"
        gm.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+Y")
        yield "the dialog for a condition"
        self._select("Hive Queen")
        gm.press("C")
        yield "applying a condition"
        gm.enter("Prone")
        assert not gm.dialog
        yield "the command palette"
        gm.press("Ctrl+K")
        gm.type("next turn")
        gm.press("Return")
        for _ in range(3):
            yield "the next turn"
            gm.press("N")

    def _correct(self):
        gm = self.gm
        yield "Z, on an area hit"
        gm.press("Z")
        yield "a correction's preview"
        gm.type("2")
        pause_until(lambda: gm.dialog.preview.replay)
        yield "saving a correction"
        gm.press("Return")
        pause_until(lambda: not gm.dialog)
        yield "looking back through the log"
        gm.press("Shift+L", "[", "[", "[", "Esc")

    def _play_during_backup(self):
        gm = self.gm
        yield "hits during a backup"
        task = gm.app.backup_scheduler._start_backup("play")  # which its timer would do after 15 minutes
        self._select("Hive Queen")
        while not task.future.done():
            gm.enter("+1")
            gm.enter("1 kinetic")
            self._answer_prompts()
            pause(500)
        task.future.result()

    def _end_and_rest(self):
        gm = self.gm
        yield "the dialog that ends the fight"
        gm.press("Shift+E")
        yield "ending the fight"
        gm.click(gm.dialog.confirm)
        assert gm.fight.turn.ended
        yield from self._visit("party")
        yield "the dialog for a rest"
        gm.click_button("Rest…")
        yield "the rest"
        gm.click(gm.dialog.confirm)
        assert not gm.dialog
        yield from self._visit("journal")
        yield "the night's recap"
        pause(1500)
        for name in ("bestiary", "rules", "encounters", "journal", "forecast", "fight"):
            yield from self._visit(name)


def play(path, folder, watchdog):
    """Return the milliseconds that each screen first took to open, and those of the slowest of 20 full repaints."""
    gc.disable()  # as the real command does
    gm = _RunningGm(start(path, demo=False))
    sys.excepthook = sys.__excepthook__  # the app's own would open a dialog
    gm.window.showNormal()
    gm.window.resize(1440, 900)
    gm.settle()
    evening = Evening(gm, folder)
    with watchdog:
        for step in evening.steps():
            pause(_STEP_PAUSE_MS)
            watchdog.step = step
        pause(_STEP_PAUSE_MS)
    floor = max(time_ms(gm.window.repaint) for _ in range(20))
    gm.leave()
    return evening.opening_ms, floor


if __name__ == "__main__":
    watchdog = Watchdog()
    opening_ms, floor = play(Path(sys.argv[1]), Path(sys.argv[2]), watchdog)
    print(json.dumps({"stalls": watchdog.worst(), "opening_ms": opening_ms, "floor": floor}))
