"""The player display: what it shows, what it hides, and which monitor it fills."""

import json
import shutil
import subprocess
import sys

import pytest
from PySide6.QtCore import QRect, QTimer, QVariantAnimation
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.commands.encounter import WriteNotes
from gritkeeper.domain.profile import Side
from gritkeeper.domain.views.player_moments import MomentKind
from gritkeeper.domain.views.player_view import VisibleCombatant
from gritkeeper.ui.player_display.grid import card_grid
from tests.table import child_environment


def open_display(gm):
    gm.press("F5")
    return gm.player_display


def skip_to_the_end_of_the_call_out(display):
    """Fast-forward the display's running animation or timer, which would take over four seconds."""
    for animation in display.findChildren(QVariantAnimation):
        if animation.state() == QVariantAnimation.State.Running:
            animation.setCurrentTime(animation.duration())
    for timer in display.findChildren(QTimer):
        if timer.isActive():
            timer.start(0)


def test_a_hidden_combatants_turn_looks_exactly_like_the_turn_before(gm):
    gm.add("Ana", side="party")
    gm.add("Stalker", grit=1)
    gm.add("Bo", side="party")
    gm.select("Stalker")
    gm.press("H")
    gm.apply_condition("Ana", "Slowed", turns=1)
    gm.apply_condition("Stalker", "Burning")
    gm.begin()
    open_display(gm)
    on_anas_turn = gm.player_display_image()
    gm.press("N")
    assert (gm.active, gm.player_display_image()) == ("Stalker", on_anas_turn)
    gm.press("N")
    assert gm.player_display_image() != on_anas_turn
    gm.press("Ctrl+Z")
    assert gm.player_display_image() == on_anas_turn


def test_an_alias_hides_the_real_name_everywhere_after_a_restart_too(start):
    gm = start()
    gm.select("Hive Queen")
    gm.press("P")
    gm.type("The shape")
    gm.press("Return")
    open_display(gm)
    for is_restarted in (False, True):
        if is_restarted:
            gm = start()
            gm.app.restore_layout()
        display = gm.player_display
        gm.press("3", "Return")
        widgets = (display, *display.findChildren(QWidget))
        texts = [
            text
            for widget in widgets
            for text in (
                widget.windowTitle(),
                widget.toolTip(),
                widget.accessibleName(),
                widget.accessibleDescription(),
            )
        ]
        everything_it_has = repr((texts, display.view, display.moment))
        assert (display.isVisible(), "The shape" in everything_it_has, "Queen" in everything_it_has) == (
            True,
            True,
            False,
        )


def test_a_drag_typing_and_notes_do_not_show(demo):
    open_display(demo)
    before = demo.player_display_image()
    demo.pick_up(demo.number(9))
    demo.hover("Hive Queen")
    assert (bool(demo.previews()), demo.player_display_image()) == (True, before)
    demo.abandon()
    demo.type("9")
    assert demo.player_display_image() == before
    demo.press("Escape", "J")
    demo.do(WriteNotes(notes="The floor gives way"))
    demo.press("Ctrl+3")
    assert demo.player_display_image() == before


def test_by_default_grit_and_dr_are_numbers_and_health_words_until_the_gm_chooses(demo):
    display = open_display(demo)
    assert "Hive Queen: Grit 4 of 6; DR 3 of 6; Hurt; Burning 2" in display.accessibleDescription()
    images = [demo.player_display_image()]
    demo.menu("players")
    for expected in ("DR 3 of 6; HITS 33 of 40; Burning", "DR 3 of 6; Burning"):
        demo.press("Down")
        assert expected in display.accessibleDescription()
        assert demo.player_display_image() not in images
        images.append(demo.player_display_image())


@pytest.mark.parametrize("animation", [True, False])
def test_a_breakthrough_is_called_out_and_leaves_its_reminder(demo, qtbot, animation):
    demo.window.preferences.animation = animation
    display = open_display(demo)
    demo.press("2", "Return")
    assert display.moment == ("breakthrough", "Orla → Hive Queen", "Any hit now erodes DR", MomentKind.BREAKTHROUGH)
    first = demo.player_display_image()
    qtbot.wait(150)
    row_is_animated = demo.screen.table.flash.remaining != 0.5  # without animation, it stays at its middle frame
    assert (demo.player_display_image() != first, row_is_animated) == (animation, animation)
    skip_to_the_end_of_the_call_out(display)
    demo.wait_until(lambda: display.moment is None)
    assert "Grit 6 of 6, broken; DR 3 of 6; Hurt; Any hit now erodes DR" in display.accessibleDescription()


def test_the_display_shows_only_the_party_until_the_fight_begins(gm):
    gm.add("Ana", side="party")
    open_display(gm)
    before = gm.player_display_image()
    gm.add("Dragon")
    assert gm.player_display_image() == before
    gm.begin()
    assert list(gm.shown_to_players()) == ["Ana", "Dragon"]


def test_the_display_follows_the_open_encounter_in_every_ruleset_and_paints_a_crowd(demo):
    open_display(demo)
    for id_ in demo.campaign.encounter_summaries():
        demo.encounter.switch_to(id_)
        assert [name for name, combatant in demo.shown_to_players().items() if combatant.acting] == [demo.active]
        assert demo.player_display_image()
    demo.add(*["Grub"] * 40, grit=500, dr=[1] * 20)
    assert demo.player_display_image()


@pytest.mark.parametrize("count", range(1, 21))
def test_cards_never_fall_below_the_size_that_is_legible_across_a_room(themed_app, count):
    goblin = VisibleCombatant("Goblin", Side.ENEMY, "grit", (), "Hurt", "", (), "", down=False, is_badly_hurt=False)
    scale, cards = card_grid([[goblin]] * count, 1884, 938)
    assert scale >= (1.65 if count <= 3 else 1)
    assert all(QRect(0, 0, round(1884 / scale), round(938 / scale)).contains(place) for _, place in cards)


START_AND_REPORT = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from gritkeeper.ui.app.launch import start

app = start(Path(sys.argv[1]), demo=False)
for id_ in sys.argv[2:]:
    app.actions.by_id[id_].trigger()
QApplication.processEvents()
display = app.player_display.display
print(display.isVisible(), display.isFullScreen(), display.screen().name())
app.window.close()
app.close()
"""


def test_the_display_fills_the_other_monitor_and_remembers_the_chosen_one(empty_campaign_file, tmp_path):
    campaign = shutil.copy(empty_campaign_file, tmp_path)

    def run(monitors, *actions):
        """Start the app with these monitors. Qt reads them only once, so each start needs a process."""
        screens = [
            {"name": name, "x": 1920 * index, "y": 0, "width": 1920, "height": 1080}
            for index, name in enumerate(monitors)
        ]
        (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
        env = child_environment(QT_QPA_PLATFORM="offscreen:configfile=screens.json")
        done = subprocess.run(
            [sys.executable, "-c", START_AND_REPORT, campaign, *actions],
            env=env,
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    three = ["Laptop", "TV", "Projector"]
    unchosen, chosen = run(three, "display"), run(three, "monitor")
    assert {unchosen, chosen} == {"True True TV", "True True Projector"}
    assert run(["Laptop"]) == "True False Laptop"
    assert run(three) == chosen
