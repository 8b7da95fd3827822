"""From a new encounter to a printed sheet, with a real keyboard and no mouse."""

from tests.display import wait_until
from tests.table import grit_profile, pdf_pages

MAIN_TITLE = "Test – Gritkeeper"


def test_three_rounds_from_building_to_printing(app, table, tmp_path):
    def send(text="", key=None, title=MAIN_TITLE, new_entries=0):
        """Type the text, and press the key.

        Wait for that window title and that many new log entries, and return the state.
        """
        entries = app.state().log_entries + new_entries
        app.type(text)
        if key:
            app.press(key)
        return app.wait_for(lambda state: state.active_title.startswith(title) and state.log_entries == entries)

    table.add_statblocks(grit_profile("Ana", side="party", hits=9))
    table.campaign.rulebook.revise("no luck", initiative="10")
    table.campaign.close()
    with app.started(table.campaign.path):
        send(key="ctrl+n", title="New encounter")
        send("The nest⏎")
        send("Queen, 30 HITS, Grit 4, DR 2⏎", new_entries=1)
        send("Stalker, 12 HITS⏎", key="Escape", new_entries=1)
        send("h", new_entries=1)
        send("j", key="F2", title="Rename Ana")
        send("Vex⏎", new_entries=1)
        send("n", title="Initiative")
        start = send("15⏎⏎", new_entries=1)
        assert (start.order, start.turn, start.selected) == (["Vex", "Queen", "Stalker"], [1, "Vex"], "Queen")

        after_hit = send("7@q⏎", new_entries=1)
        assert after_hit.gauges["Queen"] == ["Grit 4 of 4, broken", "DR 1 of 2", "HITS 29 of 30"]
        assert after_hit.key_presses - start.key_presses == 4

        send("k")
        before_condition = app.wait_for(lambda state: state.selected == "Vex")
        send("c", title="Condition on Vex")
        prone = send("pr", key="shift+Return", new_entries=1)
        assert prone.conditions["Vex"] == ["Prone · 1 turn"]
        assert prone.key_presses - before_condition.key_presses == 4

        undone = send(key="ctrl+z", new_entries=-1)
        assert (undone.conditions["Vex"], undone.key_presses - prone.key_presses) == ([], 1)

        assert send("nnn", new_entries=3).turn == [2, "Vex"]
        send("k9⏎", new_entries=1)
        assert send("nnn", new_entries=3).turn == [3, "Vex"]
        send("12@q⏎", new_entries=1)
        send(key="ctrl+k", title="Commands")
        send("next t⏎", new_entries=1)
        assert send("n", new_entries=1).turn == [3, "Stalker"]

        send(key="ctrl+p", title="Print")
        send("e", key="ctrl+s", title="Save as PDF")
        assert send(str(tmp_path / "fight.pdf"), key="Return", title="Print").clicks == 0
        wait_until((tmp_path / "fight.pdf").exists)
    [page] = pdf_pages(tmp_path / "fight.pdf")
    for text in ("Round ■■■□□", "The nest", "15 Vex", "HITS 22/30", "▶ Stalker", "hidden", "HITS 6/12"):
        assert text in page


def test_a_key_can_be_rebound_and_the_player_display_does_not_take_the_keyboard_focus(app, table):
    table.add("Ogre", "Imp")
    table.begin()
    table.campaign.close()
    with app.started(table.campaign.path):
        for command, title in (
            ("key question", "Keys"),
            ("type next", "Keys"),
            ("key Down Return", "Next turn"),
            ("key F9", "Keys"),
            ("key Escape", MAIN_TITLE),
        ):
            app.xdotool(command)
            app.wait_for(lambda state, title=title: state.active_title == title)
        app.xdotool("key F5 sleep 1 key F9")  # the pause gives the player display time to take the focus, if it would
        assert app.wait_for(lambda state: state.turn == [1, "Imp"]).active_title == MAIN_TITLE
