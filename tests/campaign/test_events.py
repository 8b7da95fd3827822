from gritkeeper.campaign.events import Event


def test_a_listener_hears_nothing_once_it_has_unsubscribed():
    event, heard = Event(), []
    unsubscribe = event.subscribe(heard.append)
    event.emit("first")
    unsubscribe()
    unsubscribe()
    event.emit("second")
    assert heard == ["first"]


def test_a_listener_that_is_unsubscribed_during_an_emit_is_not_called():
    event, heard = Event(), []
    event.subscribe(lambda text: unsubscribe())
    unsubscribe = event.subscribe(heard.append)
    event.emit("first")
    assert heard == []
