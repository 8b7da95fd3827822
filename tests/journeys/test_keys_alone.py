"""From a new encounter to a printed sheet, with a real keyboard and no mouse."""

from tests.display import until
from tests.table import grit_profile, pdf_pages

MAIN = "Test – Gritkeeper"


def test_three_rounds_from_building_to_printing(app, table, tmp_path):
    def keys(*steps, front=MAIN, changes=0):
        """Text is typed, and a list is of keys' names. Waits until that window is in front, and gives what it shows."""
        done = app.shows(bool)["done"]
        for step in steps:
            app.xdotool(f"key {' '.join(step)}") if isinstance(step, list) else app.type(step)
        return app.shows(lambda seen: seen["front"].startswith(front) and seen["done"] == done + changes)

    enter = ["Return"]
    table.add_statblocks(grit_profile("Ana", side="party", hits=9))
    table.campaign.rulebook.revise("no luck", initiative="10")
    table.campaign.close()
    with app.started(table.campaign.path):
        keys(["ctrl+n"], front="New encounter")
        keys("The nest", enter)
        keys("Queen, 30 HITS, Grit 4, DR 2", enter, changes=1)
        keys("Stalker, 12 HITS", enter, ["Escape"], changes=1)
        keys("h", changes=1)
        keys("j", ["F2"], front="Rename Ana")
        keys("Vex", enter, changes=1)
        keys("n", front="Initiative")
        start = keys("15", enter, enter, changes=1)
        assert (start["order"], start["turn"], start["selected"]) == (["Vex", "Queen", "Stalker"], [1, "Vex"], "Queen")

        hit = keys("7@q", enter, changes=1)
        assert hit["rows"]["Queen"] == ["Grit 4 of 4, broken", "DR 1 of 2", "HITS 29 of 30"]
        assert hit["presses"] - start["presses"] == 4

        keys("k")
        hit = app.shows(lambda seen: seen["selected"] == "Vex")
        keys("c", front="Condition on Vex")
        prone = keys("pr", ["shift+Return"], changes=1)
        assert (prone["chips"]["Vex"], prone["presses"] - hit["presses"]) == (["Prone · 1 turn"], 4)

        undone = keys(["ctrl+z"], changes=-1)
        assert (undone["chips"]["Vex"], undone["presses"] - prone["presses"]) == ([], 1)

        assert keys("nnn", changes=3)["turn"] == [2, "Vex"]
        keys("k9", enter, changes=1)
        assert keys("nnn", changes=3)["turn"] == [3, "Vex"]
        keys("12@q", enter, changes=1)
        keys(["ctrl+k"], front="Commands")
        keys("next t", enter, changes=1)
        assert keys("n", changes=1)["turn"] == [3, "Stalker"]

        keys(["ctrl+p"], front="Print")
        keys("e", ["ctrl+s"], front="Save as PDF")
        assert keys(str(tmp_path / "fight.pdf"), enter, front="Print")["clicks"] == 0
        until((tmp_path / "fight.pdf").exists)
    [page] = pdf_pages(tmp_path / "fight.pdf")
    assert all(
        text in page for text in ("Round ■■■□□", "The nest", "15 Vex", "HITS 22/30", "▶ Stalker", "hidden", "HITS 6/12")
    )


def test_a_key_is_rebound_and_the_player_display_leaves_the_keys_with_the_gm(app, table):
    table.add("Ogre", "Imp")
    table.begin()
    table.campaign.close()
    with app.started(table.campaign.path):
        for keys, front in (
            ("key question", "Keys"),
            ("type next", "Keys"),
            ("key Down Return", "Next turn"),
            ("key y", "Keys"),
            ("key Escape", MAIN),
        ):
            app.xdotool(keys)
            app.shows(lambda seen, front=front: seen["front"] == front)
        app.xdotool("key F5 sleep 1 key y")
        assert app.shows(lambda seen: seen["turn"] == [1, "Imp"])["front"] == MAIN
