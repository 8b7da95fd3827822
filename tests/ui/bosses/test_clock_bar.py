"""The strip of clocks on the Fight screen."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QWidget

from gritkeeper.campaign.clocks import add_clock, current_clocks
from gritkeeper.domain.fight.clocks import MAX_CLOCKS


def views(gm):
    gm.settle()
    return list(gm.screen.clock_bar.views.values())


def names(gm):
    return [view.accessibleName() for view in views(gm) if view.isVisible()]


@pytest.fixture
def alarm(gm):
    gm.add("Ogre")
    gm.do(add_clock(gm.encounter, "Alarm", 4))
    return gm


def test_there_is_no_strip_until_a_clock_is_added_which_then_advances_each_round_and_says_when_it_is_full(gm):
    gm.add("Ogre")
    gm.begin()
    assert (gm.screen.clock_bar.isVisible(), gm.screen.clock_bar.findChildren(QWidget)) == (False, [])
    gm.press("Shift+K")
    gm.type("<b>Reactor</b>")
    gm.button("It advances at the end of each round").click()
    gm.press("Return", "N", "N")
    gm.restart()
    assert names(gm) == ["Clock <b>Reactor</b>: 2 of 6, each round"]
    gm.press("N", "N", "N", "N")
    assert names(gm) == ["Clock <b>Reactor</b>: full, each round"]
    (line,) = (line for line in gm.encounter.last_lines() if line.event == "clock")
    assert (line.offer.text, line.is_public) == ("<b>Reactor</b> is full.", True)
    gm.press(*["Ctrl+Z"] * 7)
    assert not gm.screen.clock_bar.isVisible()


def test_a_click_fills_up_to_a_segment_or_empties_the_last_and_leaves_the_keys_to_the_table(alarm):
    (view,), filled = views(alarm), []
    for index in (2, 2, 0, 3):
        alarm.click(view, view.segment_rect(index).center().toPoint())
        filled.append(view.clock.filled)
    for name in ("Turn back Alarm", "Turn back Alarm", "Advance Alarm"):
        alarm.click(alarm.widget(name))
        filled.append(view.clock.filled)
    assert (filled, QApplication.focusWidget()) == ([3, 2, 1, 4, 3, 2, 3], alarm.combatant_table)


def test_keys_move_edit_and_remove_a_clock_and_leave_the_combatants_alone(alarm):
    alarm.do(add_clock(alarm.encounter, "Ritual", 2))
    alarm.press("Ctrl+Shift+K", "+", "+", "-", "Right", "+", "+", "+")
    assert (names(alarm), alarm.notice) == (["Clock Alarm: 1 of 4", "Clock Ritual: full"], "Ritual is already full.")
    alarm.press("Return")
    alarm.fill(size=1)
    alarm.press("Return")
    assert "cannot have 2 filled" in alarm.shown_text(alarm.dialog)
    alarm.fill(size=8, secret=True)
    alarm.press("Return")
    assert names(alarm)[1] == "Clock Ritual: 2 of 8, secret"
    assert not alarm.encounter.last_lines()[0].is_public
    alarm.press("Del")
    assert (names(alarm), alarm.names) == (["Clock Alarm: 1 of 4"], ["Ogre"])
    alarm.press("Ctrl+Z", "Ctrl+Shift+K", "Escape")
    assert (len(names(alarm)), QApplication.focusWidget()) == (2, alarm.combatant_table)


def test_a_click_on_the_name_opens_the_dialog_which_can_remove_it(alarm):
    alarm.click(views(alarm)[0], QPoint(12, 12))
    alarm.click_button("Remove")
    assert (alarm.dialog, alarm.screen.clock_bar.isVisible(), current_clocks(alarm.encounter)) == (None, False, [])


def test_a_campaigns_clock_is_in_the_next_encounter_too(alarm):
    alarm.click_button("+ Clock")
    alarm.fill(name="War", each_round=True, scope="campaign")
    alarm.press("Return")
    alarm.open_new_encounter()
    alarm.click(alarm.widget("Advance War"))
    alarm.restart()
    assert names(alarm) == ["Clock War: 1 of 6, campaign"]
    alarm.press("Ctrl+Z")
    assert names(alarm) == ["Clock War: 0 of 6, campaign"]


def test_many_long_clocks_keep_to_three_lines_and_the_keys_reach_the_last(alarm):
    alarm.window.resize(1280, 720)
    for number in range(MAX_CLOCKS - 1):
        alarm.do(add_clock(alarm.encounter, f"{number} {'W' * 90}", 100))
    alarm.press("Ctrl+Shift+K", "Left", "+")
    last = views(alarm)[-1]
    assert (last.clock.filled, last.visibleRegion().boundingRect()) == (1, last.rect())
    assert (alarm.window.width(), alarm.screen.clock_bar.height() < 90) == (1280, True)
