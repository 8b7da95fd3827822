"""Drags with a real pointer, which the offscreen platform cannot make."""

import pytest

BEFORE_HIT = ["Grit 0 of 10", "DR 5 of 5", "HITS 6 of 6"]
AFTER_HIT = ["Grit 10 of 10, broken", "DR 4 of 5", "HITS 1 of 6"]


@pytest.fixture(autouse=True)
def running_fight(table):
    table.add("Warden", grit=10, dr=5, hits=6)
    table.add("Bystander", "Straggler")
    table.begin()
    table.campaign.close()


def test_a_dragged_hit_is_previewed_and_applied_and_can_be_undone_after_the_app_is_killed(app, table):
    with app.started(table.campaign.path):
        app.type("20")
        app.wait_for(lambda state: state.typed_chip == "20")
        app.drag("typed chip", "Warden")
        state = app.wait_for(lambda state: state.receipt.startswith("20 → Warden"))
        assert state.gauges["Warden"] == BEFORE_HIT
        app.drop()
        app.wait_for(lambda state: state.gauges["Warden"] == AFTER_HIT)
    with app.started():
        state = app.state()
        assert (state.gauges["Warden"], state.undo) == (AFTER_HIT, "Undo 20 to Warden")
        app.press("ctrl+z")
        app.wait_for(lambda state: state.gauges["Warden"] == BEFORE_HIT)


def test_escape_abandons_a_drag_and_a_row_drags_to_a_new_place(app, table):
    with app.started(table.campaign.path):
        app.type("20")
        app.wait_for(lambda state: state.typed_chip == "20")
        app.drag("typed chip", "Bystander")
        app.wait_for(lambda state: state.receipt.startswith("20 → Bystander"))
        app.press("Escape")
        app.wait_for(lambda state: not state.is_dragging)
        app.drop()
        assert app.wait_for(lambda state: not state.receipt).undo == "Undo begin the fight"
        app.drag("Straggler", "Warden", pixels_above=12)
        app.drop()
        state = app.wait_for(lambda state: state.order == ["Straggler", "Warden", "Bystander"])
        assert state.gauges["Bystander"][-1] == "HITS 10 of 10"
