"""The player display paints every sentence in full, inside the window, with no text on top of another."""

from itertools import combinations

import pytest
from PySide6.QtCore import QRectF

from gritkeeper.campaign.clocks import add_clock
from gritkeeper.campaign.roll_request import RollRequest
from gritkeeper.domain.commands.log_only import WriteLogNote
from gritkeeper.domain.views.player_moments import Moment, MomentKind
from gritkeeper.ui.player_display import text as text_module
from gritkeeper.ui.player_display.grid import cells_to_show
from gritkeeper.ui.widgets.painting import draw_text, text_width
from tests.campaign.boss_table import begin_boss_fight, give_effect
from tests.table import Table

LONG_NAME = "High Inquisitor Valdemar of the Seventh Burning Choir, Keeper of the Last Lamp of Old Karthago"
NOTE = "The coolant line bursts, and the whole gantry fills with steam. " * 6 + "Run!"
SIZES = [(1280, 720), (1920, 1080)]


@pytest.fixture
def painted(monkeypatch):
    """Record each line of text that is painted, with its place in the window."""
    lines = []

    def record(painter, x, middle, right, text, colour, size, weight):
        width = text_width(text, size, weight)
        assert x + width <= right
        lines.append((text, painter.transform().mapRect(QRectF(x, middle - size * 0.4, width, size * 0.8))))
        return draw_text(painter, x, middle, right, text, colour, size, weight)

    monkeypatch.setattr(text_module, "draw_text", record)
    return lines


def repaint(gm, painted, size):
    gm.settle()
    painted.clear()
    gm.player_display.resize(*size)
    gm.player_display.grab()


def assert_legible(painted, size, sentences):
    letters = "".join("".join(text.split()) for text, _ in painted)
    assert [sentence for sentence in sentences if "".join(sentence.split()) not in letters] == []
    assert [text for text, rect in painted if not QRectF(0, 0, *size).contains(rect)] == []
    assert [(one, other) for (one, rect), (other, next_) in combinations(painted, 2) if rect.intersects(next_)] == []


@pytest.mark.parametrize("count", [9, 18, 30])
def test_no_sentence_is_cut_off(gm, painted, count):
    table = Table(gm.campaign)
    begin_boss_fight(table)
    table.add(LONG_NAME, initiative=20, grit=1, dr=[1, {"value": 2, "type": "fire"}, {"value": 2, "type": "kinetic"}])
    table.hit(LONG_NAME, 1)
    shield = {"name": "The Unbreakable Aegis of the Drowned Kings", "value": 900, "shown": True}
    table.add_in_game("typed-damage", "魔王" * 20, hp=99999, ablative=[shield])
    table.add(*(f"Goblin {number}" for number in range(1, count - 8)))
    table.act("Brick", "temp", amount=500, rounds=3)
    give_effect(table, "Brick", "Hardlight: DR +2, AF +1, damage +2, resist fire, heals 2 each turn, 2 rounds")
    for condition in ("Burning", "Slowed", "Prone"):
        table.apply_condition("Brick", condition, turns=2)
    table.do(add_clock(table.encounter, LONG_NAME[::-1], 100))
    gm.press("F5")
    table.do(WriteLogNote(text=NOTE, shown=True))
    gm.campaign.rolls_requested.emit([RollRequest(table.encounter.id, 2, "roll AF against TL 3")])
    view = gm.player_display.view
    sentences = [NOTE, "Brick: roll AF against TL 3", f"{LONG_NAME}Next", "DR 3 +2", "14 of 14 +500", LONG_NAME[::-1]]
    cards = [card for cell in cells_to_show(view.combatants) for card in cell]
    for card in cards:
        sentences += [card.name, card.state, card.reminder, *card.notes, *(badge.text for badge in card.badges)]
        sentences += [gauge.label for gauge in card.gauges if not card.reminder or gauge.layer != "guard"]
    assert {"Kestrel", "Brick", "Juno", "Pip"} <= {card.name for card in cards}
    for size in SIZES:
        repaint(gm, painted, size)
        assert_legible(painted, size, sentences)


def test_no_banner_is_cut_off(gm, painted):
    gm.press("F5")
    for size in SIZES:
        repaint(gm, painted, size)
        for kind in MomentKind:
            moment = Moment(f"enters {LONG_NAME}", f"{LONG_NAME} → {LONG_NAME}", "Every hit now goes to HITS", kind)
            if kind is MomentKind.BREAKTHROUGH:
                moment = moment._replace(call_out="BREAKTHROUGH")
            gm.player_display.set_banner(None)
            gm.player_display.set_banner(moment)
            painted.clear()
            gm.player_display.grab()
            assert_legible(painted, size, [moment.subject, moment.call_out])
        gm.player_display.set_banner(None)


def test_a_later_breakthrough_does_not_cut_a_phases_banner_short(gm):
    table = Table(gm.campaign)
    begin_boss_fight(table)
    gm.press("F5")
    table.hit("The Furnace Saint", 34)
    table.hit("Cultist", 2)
    assert gm.player_display.moment.call_out == "enters Meltdown"
