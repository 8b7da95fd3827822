"""The player display tells the sides apart, keeps armor from passing for health, and has a title between fights."""

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter

from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.gauges import BarGauge, BoxesGauge
from gritkeeper.domain.views.player_view import VisibleCombatant
from gritkeeper.ui.player_display import card
from gritkeeper.ui.player_display.card import MIN_CARD_SIZE, Card
from gritkeeper.ui.player_display.sides import SIDE_COLOURS


def combatant(side, gauges=(), **fields):
    return VisibleCombatant("Ash", side, "", gauges, "Hurt", "", (), "", False, False, **fields)


def picture(visible):
    image = QImage(MIN_CARD_SIZE, QImage.Format.Format_RGB32)
    image.fill(0)
    with QPainter(image) as painter:
        Card(visible, MIN_CARD_SIZE.width(), False).paint(painter, QSize(MIN_CARD_SIZE), None)
    return image


@pytest.mark.parametrize("turn", [{}, {"acting": True}, {"is_next": True}])
def test_every_side_has_its_own_look_without_colour_even_on_its_turn(themed_app, monkeypatch, turn):
    for side in Side:
        monkeypatch.setitem(SIDE_COLOURS, side, "text")
    pictures = [picture(combatant(side, **turn)) for side in Side]
    assert all(one != other for index, one in enumerate(pictures) for other in pictures[:index])


@pytest.mark.parametrize("layer", ["guard", "armor"])
@pytest.mark.parametrize("kind", [BarGauge, BoxesGauge])
def test_only_health_gets_a_bar(themed_app, monkeypatch, layer, kind):
    meters = []
    monkeypatch.setattr(card, "paint_meter", lambda painter, rect, gauge, colour: meters.append(gauge.id))
    picture(combatant(Side.ENEMY, (kind(layer, "AP", 0, 4),)))
    picture(combatant(Side.ENEMY, (kind(layer, "AP", 3, 4), kind("health", "HP", 2, 4))))
    assert meters == ["HP"]
    assert [card._gauge_item(kind(layer, "AP", left, 4)).text for left in (0, 3)] == ["AP spent", "AP 3/4"]


def test_the_title_screen_has_the_campaigns_name_only_once_the_gm_shows_it(start):
    gm = start()
    gm.press("F5")
    assert gm.player_display.campaign_name == ""
    gm.menu("players")
    gm.dialog.shows_name.click()
    gm.press("Escape")
    gm = start()
    gm.press("F5")
    assert gm.player_display.campaign_name == gm.campaign.name


def test_the_name_is_painted_between_fights_and_not_in_one(gm):
    gm.add("Ana", side="party")
    gm.press("F5")
    untitled = gm.player_display_image()
    gm.window.preferences.titled_campaigns = [gm.campaign.id]
    assert gm.player_display_image() != untitled
    gm.begin()
    in_a_fight = gm.player_display_image()
    gm.window.preferences.titled_campaigns = []
    assert gm.player_display_image() == in_a_fight
