import json
import subprocess
import sys

import pytest
from PySide6.QtCore import QRect
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.commands.encounter import WriteNotes
from gritkeeper.ui.player_display.display import grid
from tests.table import child_environment


def opened(gm):
    gm.press("F5")
    return gm.app.player_display.display


def pixels(gm):
    gm.settle()
    return gm.app.player_display.display.grab().toImage()


def test_a_hidden_turn_is_pixel_for_pixel_the_one_before(gm):
    gm.add("Ana", side="party")
    gm.add("Stalker", grit=1)
    gm.add("Bo", side="party")
    gm.select("Stalker")
    gm.press("H")
    gm.apply_condition("Ana", "Slowed", turns=1)
    gm.apply_condition("Stalker", "Burning")
    gm.begin()
    opened(gm)
    on_anas_turn = pixels(gm)
    gm.press("N")
    assert (gm.active, pixels(gm)) == ("Stalker", on_anas_turn)
    gm.press("N")
    assert pixels(gm) != on_anas_turn
    gm.press("Ctrl+Z")
    assert pixels(gm) == on_anas_turn


def test_an_alias_hides_the_real_name_everywhere_after_a_restart_too(start):
    gm = start()
    gm.select("Hive Queen")
    gm.press("P")
    gm.type("The shape")
    gm.press("Return")
    opened(gm)
    for _ in range(2):
        display = gm.app.player_display.display
        gm.press("3", "Return")
        widgets = (display, *display.findChildren(QWidget))
        texts = [
            text
            for each in widgets
            for text in (each.windowTitle(), each.toolTip(), each.accessibleName(), each.accessibleDescription())
        ]
        held = repr((texts, display.view, display.moment))
        assert (display.isVisible(), "The shape" in held, "Queen" in held) == (True, True, False)
        gm = start()
        gm.app.restore_layout()


def test_a_drag_typing_and_notes_do_not_show(demo):
    opened(demo)
    before = pixels(demo)
    demo.pick_up(demo.number(9))
    demo.hover("Hive Queen")
    assert (bool(demo.previews()), pixels(demo)) == (True, before)
    demo.abandon()
    demo.type("9")
    assert pixels(demo) == before
    demo.press("Escape", "J")
    demo.do(WriteNotes(notes="The floor gives way"))
    demo.press("Ctrl+3")
    assert pixels(demo) == before


def test_by_default_grit_and_dr_are_numbers_and_health_words_until_the_gm_chooses(demo):
    display = opened(demo)
    assert "Hive Queen: Grit 4 of 6; DR 3 of 6; Hurt; Burning 2" in display.accessibleDescription()
    seen = [pixels(demo)]
    demo.menu("players")
    for said in ("DR 3 of 6; HITS 33 of 40; Burning", "DR 3 of 6; Burning"):
        demo.press("Down")
        assert said in display.accessibleDescription()
        assert pixels(demo) not in seen
        seen.append(pixels(demo))


@pytest.mark.parametrize("animation", [True, False])
def test_a_breakthrough_is_called_out_and_leaves_its_reminder(demo, qtbot, animation):
    demo.window.preferences.animation = animation
    display = opened(demo)
    demo.press("2", "Return")
    assert display.moment == ("breakthrough", "Orla → Hive Queen", "Any hit now erodes DR")
    first = pixels(demo)
    qtbot.wait(150)
    assert (pixels(demo) != first, demo.screen.table.flash.left != 0.5) == (animation, animation)
    qtbot.waitUntil(lambda: display.moment is None, timeout=20000)
    assert "Grit 6 of 6, broken; DR 3 of 6; Hurt; Any hit now erodes DR" in display.accessibleDescription()


def test_it_shows_only_the_party_until_the_fight_begins(gm):
    gm.add("Ana", side="party")
    display = opened(gm)
    before = pixels(gm)
    gm.add("Dragon")
    assert pixels(gm) == before
    gm.begin()
    assert [seen.name for seen in display.view.combatants] == ["Ana", "Dragon"]


def test_it_follows_the_table_through_every_game_and_a_crowd(demo):
    display = opened(demo)
    for id_ in demo.campaign.encounter_summaries():
        demo.encounter.turn_to(id_)
        assert [seen.name for seen in display.view.combatants if seen.acting] == [demo.active]
        assert pixels(demo)
    demo.add(*["Grub"] * 40, grit=500, dr=[1] * 20)
    assert pixels(demo)


@pytest.mark.parametrize("count", range(1, 21))
def test_cards_never_fall_below_the_size_that_is_legible_across_a_room(count):
    room = QRect(18, 124, 1896, 950)
    scale, places = grid(count, room)
    assert scale >= (1.7 if count <= 3 else 1)
    assert all(room.contains(place) for place in places)


TWO_MONITORS = """
import sys
from PySide6.QtWidgets import QApplication
from gritkeeper.ui.app.launch import start

app = start(None, demo=False)
for id_ in sys.argv[1:]:
    app.actions.by_id[id_].trigger()
QApplication.processEvents()
display = app.player_display.display
print(display.isVisible(), display.isFullScreen(), display.screen().name())
app.window.close()
app.close()
"""


def test_it_fills_the_other_monitor_and_remembers_the_chosen_one(tmp_path):
    def run(monitors, *actions):
        screens = [
            {"name": name, "x": 1920 * at, "y": 0, "width": 1920, "height": 1080} for at, name in enumerate(monitors)
        ]
        (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
        env = child_environment(QT_QPA_PLATFORM="offscreen:configfile=screens.json")
        done = subprocess.run(
            [sys.executable, "-c", TWO_MONITORS, *actions], env=env, cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    three = ["Laptop", "TV", "Projector"]
    unchosen, chosen = run(three, "display"), run(three, "monitor")
    assert {unchosen, chosen} == {"True True TV", "True True Projector"}
    assert run(["Laptop"]) == "True False Laptop"
    assert run(three) == chosen
