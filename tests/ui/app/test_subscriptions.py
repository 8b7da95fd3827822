"""A widget stops listening to the campaign's events when it is destroyed or shows something else."""

import shiboken6
from PySide6.QtCore import QObject

from gritkeeper.campaign.events import Event
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.ui.subscriptions import subscribe
from tests.plain_demo import plain_demo


def test_a_subscription_ends_when_its_owner_is_destroyed(qapp):
    event, received, parent = Event(), [], QObject()
    subscribe(QObject(parent), event, received.append)
    event.emit("before")
    shiboken6.delete(parent)
    event.emit("after")
    assert received == ["before"]


def test_unsubscribing_ends_only_that_subscription_and_is_safe_to_repeat(qapp):
    event, received, owner = Event(), [], QObject()
    unsubscribe = subscribe(owner, event, lambda: received.append("first"))
    subscribe(owner, event, lambda: received.append("second"))
    unsubscribe()
    unsubscribe()
    event.emit()
    shiboken6.delete(owner)
    unsubscribe()
    event.emit()
    assert received == ["second"]


def test_the_screens_of_a_closed_campaign_stop_listening_to_it(demo, qtbot):
    demo.press("Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+6")
    closed, old_screen = demo.campaign, demo.screen
    demo.app.show_campaign(plain_demo())
    qtbot.waitUntil(lambda: not shiboken6.isValid(old_screen))
    # A listener that was still subscribed would raise, since its widgets are gone.
    closed.encounter.changed.emit(Update("revised"))
    closed.notify("Nobody hears this.")
    assert demo.notice == ""


def test_the_encounters_screen_listens_only_to_the_encounter_in_view(demo, qtbot):
    screen = demo.show_screen("encounters")
    screen.show_encounter(2)
    previous_encounter = screen.encounter
    screen.show_encounter(3)
    with qtbot.assertNotEmitted(screen.changed):
        previous_encounter.execute(NextTurn())
    with qtbot.waitSignal(screen.changed, timeout=0):
        screen.encounter.execute(NextTurn())
