import pytest

WHOLE = ["Grit 0 of 10", "DR 5 of 5", "HITS 6 of 6"]
HIT = ["Grit 10 of 10, broken", "DR 4 of 5", "HITS 1 of 6"]


@pytest.fixture(autouse=True)
def warden(table):
    table.add("Warden", grit=10, dr=5, hits=6)
    table.add("Bystander", "Straggler")
    table.begin()
    table.campaign.close()


def test_drag_20_onto_the_warden_then_kill_restart_and_undo(app, table):
    with app.started(table.campaign.path):
        app.xdotool("type 20")
        app.shows(lambda seen: seen["chip"] == "20")
        app.carry("chip", "Warden")
        seen = app.shows(lambda seen: seen["receipt"].startswith("20 → Warden"))
        assert seen["rows"]["Warden"] == WHOLE
        app.xdotool("mouseup 1")
        app.shows(lambda seen: seen["rows"]["Warden"] == HIT)
    with app.started():
        seen = app.shows(bool)
        assert (seen["rows"]["Warden"], seen["undo"]) == (HIT, "Undo 20 to Warden")
        app.xdotool("key ctrl+z")
        app.shows(lambda seen: seen["rows"]["Warden"] == WHOLE)


def test_escape_abandons_a_drag_and_a_row_drags_to_a_new_place(app, table):
    with app.started(table.campaign.path):
        app.xdotool("type 20")
        app.shows(lambda seen: seen["chip"] == "20")
        app.carry("chip", "Bystander")
        app.shows(lambda seen: seen["receipt"].startswith("20 → Bystander"))
        app.xdotool("key Escape sleep 0.2 mouseup 1")
        assert app.shows(lambda seen: not seen["receipt"])["undo"] == "Undo begin the fight"
        app.carry("Straggler", "Warden", lift=12)
        app.xdotool("mouseup 1")
        seen = app.shows(lambda seen: seen["order"] == ["Straggler", "Warden", "Bystander"])
        assert seen["rows"]["Bystander"][-1] == "HITS 10 of 10"
