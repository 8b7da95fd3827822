"""Ties a subscription to one of the campaign's events to the life of a Qt object, as Qt does for its own signals."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from gritkeeper.campaign.events import Arguments, Event


def subscribe(owner: QObject, event: Event[Arguments], listener: Callable[Arguments, object]) -> Callable[[], None]:
    """Call the listener until `owner` is destroyed. Return a function that unsubscribes sooner."""
    remove_listener = event.subscribe(listener)
    connection = owner.destroyed.connect(lambda: remove_listener())

    def unsubscribe() -> None:
        remove_listener()
        QObject.disconnect(connection)

    return unsubscribe
