"""The window shows a game's defences in the order that a hit meets them."""

from gritkeeper.ui.board.table.model import ARMOR, GUARD
from tests.games.awkward_games import join
from tests.games.ships import HULL, PLATING, SHIELD, ship


def shown_order(gm):
    gm.settle()
    table, who = gm.screen.table, gm.who("Skiff")
    columns = sorted((GUARD, ARMOR), key=table.columnViewportPosition)
    painted = table.cells(table.row_rect(who))
    assert [table.columnAt(painted[column].center().x()) for column in columns] == columns
    gauges = gm.screen.scene.ruleset_of(who).display.gauges(gm.fight.target(who))
    return [table.rows.headers[column] for column in columns], [gauge.label for gauge in gauges]


def test_the_columns_follow_a_change_of_order_and_an_undo_in_the_fight_says_that_the_change_stays(gm):
    first = ship(layers=[SHIELD, PLATING, HULL])
    gm.campaign.games.save(first)
    join(gm, first.id, "Skiff", hull=9, shield=3, plating=2)
    join(gm, first.id, "Tug", hull=9)
    assert shown_order(gm) == (["Shield", "Plating"], ["Shield", "Plating", "Hull"])
    gm.campaign.games.save(ship(layers=[PLATING, SHIELD, HULL]))
    assert shown_order(gm) == (["Plating", "Shield"], ["Plating", "Shield", "Hull"])
    assert "The Rules screen can undo that" in gm.campaign.encounter.undo().note
    gm.campaign.history.undo()
    assert shown_order(gm) == (["Shield", "Plating"], ["Shield", "Plating", "Hull"])
    assert gm.campaign.encounter.undo().note == ""
