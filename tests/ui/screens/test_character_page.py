"""A character's page, a recurring enemy's, and the rewards in the End dialog."""

import pytest
from PySide6.QtGui import QImage

from gritkeeper.campaign.search.places import FightPlace, LogPlace
from gritkeeper.domain.characters.details import CharacterDetails
from gritkeeper.domain.commands.damage import FullRestore
from gritkeeper.domain.commands.encounter import RenameFight
from gritkeeper.ui.history.dialog import open_history
from gritkeeper.ui.party.table import DETAILS
from gritkeeper.ui.tasks import sliced_job
from tests.table import grit_profile


@pytest.fixture
def played(gm):
    gm.add_statblocks(grit_profile("Ana", side="party", dr=3, hits=40), grit_profile("Bo", side="party"))
    gm.add_statblocks(grit_profile("Rat", hits=5))
    gm.add_from_statblock("Rat", count=2)
    gm.begin()
    gm.hit("Rat 1", 9, by="Ana")
    gm.hit("Ana", 10, by="Rat 2", defence="AF", outcome="solid")
    return gm


def open_page(gm):
    gm.show_screen("party")
    gm.press("P")
    gm.wait_until(lambda: not gm.dialog.record.is_reading)
    return gm.dialog


def enter(gm, name, text):
    field = gm.widget(name)
    field.setFocus()
    field.selectAll()
    gm.type(text)
    gm.press("Return")


def amounts(gm, balance, names=("Ana", "Bo")):
    return [gm.statblock(name).details.amount_of(balance) for name in names]


def test_details_are_typed_and_undone_on_the_page(played):
    page = open_page(played)
    enter(played, "Player", "Sam")
    enter(played, "Level", "+2")
    enter(played, "XP", "300")
    played.type("+50")
    played.press("Tab")
    assert amounts(played, "XP") == [350, None]
    enter(played, "XP", "lots")
    assert "not a whole number" in page.status.text()
    played.press("Esc", "Ctrl+Z")
    assert (played.dialog, played.widget("XP").text()) == (page, "300")
    played.type("-20")
    played.click_button("Close")
    assert played.dialog is None
    assert played.app.current_screen.character_card.summary.text() == "Level 2 · Played by Sam · XP 280"


def test_a_balance_is_named_renamed_and_removed(played):
    page = open_page(played)
    played.choose(page.details.add_button, "Another…")
    played.type("Glod")
    played.press("Return")
    enter(played, "Glod", "12")
    played.choose(played.widget("Rename or remove Glod"), "Rename…")
    played.type("Gold")
    played.press("Return")
    assert amounts(played, "Gold") == [12, None]
    played.choose(played.widget("Rename or remove Gold"), "Remove")
    played.settle()
    assert played.statblock("Ana").character is None


def test_what_is_typed_goes_to_the_character_who_was_shown(played):
    page = open_page(played)
    played.widget("Player").setFocus()
    played.type("Sam")
    played.pick_option("Character", "Bo")
    assert [played.statblock(name).details.player for name in ("Ana", "Bo")] == ["Sam", ""]
    assert (page.name.text(), played.widget("Player").text()) == ("Bo", "")


def test_a_portrait_is_set_there(played, tmp_path):
    picture = QImage(40, 40, QImage.Format.Format_RGB32)
    picture.fill(0xFF0000)
    picture.save(str(tmp_path / "ana.png"))
    page = open_page(played)
    played.click_button("Portrait…")
    played.name_the_file(tmp_path / "ana.png")
    assert page.portrait.grab().toImage().pixelColor(52, 52).red() > 240
    played.click_button("Remove it")
    assert not played.statblock("Ana").profile.portrait


@pytest.mark.parametrize("link", ["row", "card", "chart"])
def test_the_record_leads_to_its_places(played, link):
    screen, places, id_ = played.show_screen("party"), [], played.encounter.id
    open_history(screen, screen.context._replace(open_place=places.append), played.key("Ana"))
    record = played.dialog.record
    played.wait_until(lambda: not record.is_reading)
    assert played.rows(record.table)[0][1:] == ["First encounter (not over)", "9", "10", "0", "1", "1", "0", "9"]
    if link == "row":
        record.table.setFocus()
        played.press("Return")
    elif link == "card":
        played.click(record.cards["Biggest hit"])
    else:
        record.chart.grab()
        played.click(record.chart, record.chart.points[0][0].toPoint())
    played.settle()
    expected = {"row": FightPlace(id_), "card": LogPlace(id_, 3), "chart": LogPlace(id_, 4)}
    assert (places, played.dialog) == ([expected[link]], None)


def test_an_enemy_has_the_record_alone_and_it_is_read_in_slices(played, monkeypatch):
    monkeypatch.setattr(sliced_job, "_SLICE_SECONDS", 0)
    screen = played.app.current_screen
    open_history(screen, screen.context, played.key("Rat"))
    page = played.dialog
    assert page.record.progress.isVisible()
    played.wait_until(lambda: not page.record.is_reading)
    assert page.record.cards["Fights"].accessibleName() == "Fights: 1 · 2 met in all"
    assert not page.record.progress.isVisible()
    assert not page.details.isVisible()


def test_end_hands_out_rewards_and_offers_them_again_after_an_undo(played):
    played.add("Guest", side="party")
    wrong = played.hit("Bo", 3)
    played.menu("end")
    played.click_button("+ Hand out rewards")
    played.type("100")
    played.pick_option("Who gets reward 1", "split among them")
    assert "+34 XP" in played.text_in_view()
    played.click_button("+ Another reward")
    played.type("x")
    played.click_button("End the fight")
    assert "not a whole number" in played.dialog.refusal.text()
    enter(played, "Amount of reward 2", "5")
    everyone = ("Ana", "Bo", "Guest")
    assert (amounts(played, "XP", everyone), amounts(played, "Money", everyone)) == ([34, 33, 33], [5, 5, 5])
    played.menu("undo")
    assert "The rewards are taken back" in played.notice
    assert amounts(played, "XP") == [None, None]
    played.correct(wrong)
    played.menu("end")
    played.click_button("End the fight")
    assert amounts(played, "XP", everyone) == [34, 33, 33]


def test_tab_goes_down_the_details_and_then_through_the_record(played):
    page = open_page(played)
    enter(played, "XP", "5")
    played.settle()
    page.members.setFocus()
    names = []
    for _ in range(10):
        played.press("Tab")
        names.append((widget := page.focusWidget()).accessibleName() or widget.text())
    assert names == [
        *("Portrait…", "Player", "Level", "XP", "Rename or remove XP", "Money", "+ Add a balance"),
        *("Biggest hit: 9 on Rat 1", "What the chart shows", "Fight by fight"),
    ]


def test_the_partys_balances_are_ready_to_type_in_and_then_show_in_its_list(played):
    table = played.show_screen("party").table
    assert table.isColumnHidden(DETAILS)
    page = open_page(played)
    assert page.record.chart_total.text() == "In all: 1 lost, 0 repaired."
    assert list(page.details.balances) == ["XP", "Money"]
    enter(played, "Player", "Sam")
    enter(played, "XP", "1200")
    played.click_button("Close")
    assert not table.isColumnHidden(DETAILS)
    assert [table.rows.index(row, DETAILS).data() for row in (0, 1)] == ["Sam; XP 1,200", ""]
    page = open_page(played)
    played.pick_option("Character", "Bo")
    assert (list(page.details.balances), amounts(played, "XP")) == (["XP"], [1200, None])
    enter(played, "XP", "+5")
    assert amounts(played, "XP") == [1200, 5]


@pytest.mark.parametrize(("with_player", "expected"), [(("Ana", "Bo"), [5, 5, None]), (("Ana",), [5, 5, 5])])
def test_one_with_no_player_starts_unticked_if_most_have_one(gm, with_player, expected):
    gm.add_statblocks(*(grit_profile(name, side="party") for name in ("Ana", "Bo", "Pip")))
    details = CharacterDetails(player="Sam")
    gm.campaign.statblocks.write(
        "edit", {gm.key(name): gm.statblock(name).with_details(details) for name in with_player}
    )
    gm.begin()
    gm.menu("end")
    gm.click_button("+ Hand out rewards")
    assert ("no player and no balances: Pip." in gm.text_in_view()) == (None in expected)
    enter(gm, "Amount of reward 1", "5")
    assert amounts(gm, "XP", ("Ana", "Bo", "Pip")) == expected


def end_with_xp(gm, amount):
    gm.menu("end")
    gm.click_button("+ Hand out rewards")
    enter(gm, "Amount of reward 1", amount)


def test_end_is_tall_enough_for_the_rewards_that_it_offers_again(played):
    end_with_xp(played, "10")
    played.menu("undo")
    played.menu("end")
    assert played.dialog.body.verticalScrollBar().maximum() == 0


def test_the_rewards_are_changed_after_the_end_and_the_rest_stays(played):
    played.add("Snag", hits=9)
    played.add("Guest", side="party")
    played.hit("Snag", 7)
    played.menu("end")
    played.toggle("Snag")
    played.toggle("Guest")
    played.click_button("End the fight")
    played.click_button("Rewards…")
    played.type("10")
    played.press("Return")
    snag = played.statblock("Snag")
    played.menu("rewards")
    played.click_button("Cancel")
    assert (played.fight.turn.ended, amounts(played, "XP")) == (True, [10, 10])
    played.menu("rewards")
    played.type("25")
    played.press("Return")
    assert (amounts(played, "XP"), played.statblock("Snag")) == ([25, 25], snag)
    assert len(played.campaign.party.members) == 2
    played.do(RenameFight(name="Dock"))
    played.menu("rewards")
    assert "has a step after its end" in played.notice
    assert (played.dialog, played.fight.turn.ended) == (None, True)


def test_changing_the_rewards_keeps_a_rest_since_the_end(played):
    end_with_xp(played, "10")
    played.campaign.party.execute(FullRestore(targets=(played.key("Ana"),)))
    rested = played.statblock("Ana")
    played.menu("rewards")
    played.click_button("Cancel")
    assert (played.statblock("Ana"), played.fight.turn.ended) == (rested, True)
    played.menu("rewards")
    played.press("Return")
    enter(played, "Amount of reward 1", "25")
    assert (amounts(played, "XP"), played.statblock("Ana").state) == ([25, 25], rested.state)
