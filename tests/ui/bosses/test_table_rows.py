"""The combatant table's rows and the log's lines in a boss fight."""

import pytest
from PySide6.QtCore import QBuffer, QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QColor, QImage

from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.interrupts import Interrupt, Ready, Resume
from gritkeeper.domain.commands.log_only import RollDice, WriteLogNote
from gritkeeper.domain.commands.placement import SetLeader, Withdraw
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import SetInitiative
from gritkeeper.domain.effects.text import parse_details
from gritkeeper.domain.fight.state import Placement
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.ui.board.table.member_bars import member_places
from gritkeeper.ui.board.table.model import ARMOR, CONDITIONS, HEALTH, INITIATIVE, NAME
from gritkeeper.ui.board.table.row_painter import wrap_chips
from gritkeeper.ui.board.table.rows import Chip, row_of
from gritkeeper.ui.widgets.theme import COLOUR
from tests.table import grit_profile, make_profile

SAINT, VENT = "The Furnace Saint", "Steam vent"


def add(gm, profile, initiative=None, count=1, **changes):
    profile = type(profile).model_validate(profile.model_dump() | changes)
    first = gm.fight.order.last_id + 1
    newcomers = tuple(Newcomer(who=first + number, initiative=initiative) for number in range(count))
    placement = Placement(group=first + count if count > 1 else None)
    gm.do(AddCombatants(profile=profile, newcomers=newcomers, placement=placement))


def effect_command(gm, name, condition, details="", shown=True, **lasts):
    effect, duration = parse_details(details).effect, Duration(**lasts) if lasts else None
    return ApplyCondition(targets=(gm.who(name),), name=condition, effect=effect, shown=shown, duration=duration)


def set_up_chapel(gm):
    add(gm, grit_profile("Kestrel", 9, 2, "party"), 21, role="Silhouette")
    add(gm, grit_profile("Brick", 14, 4, "party"), 19, role="Heavy")
    phases = [{"name": "Meltdown", "below_percent": 50, "modifiers": "damage +1"}]
    add(gm, grit_profile(SAINT, 48, 5, grit=5, phases=phases))
    gm.do(SetInitiative(who=gm.who(SAINT), initiative=(17, 7)))
    add(gm, grit_profile("Juno", 8, 1, "party"), 14, role="Rigger")
    add(gm, grit_profile("Cultist", 6, 1, grit=2), 10, count=3)
    add(gm, grit_profile("Pip", 4, side="party"), role="Drone")
    gm.do(SetLeader(targets=(gm.who("Pip"),), leader=gm.who("Juno")))
    add(gm, grit_profile(VENT, side="hazard", attacks=[{"name": "Scald", "damage": "1d6 fire"}]), "end")
    gm.begin()
    gm.settle()


@pytest.fixture
def chapel(gm):
    set_up_chapel(gm)
    return gm


def second_turn(gm):
    return gm.fight.slots_of(gm.who(SAINT))[1]


def row_texts(gm):
    return dict(text.split(", ", 1) for text in reversed(gm.row_names()))


def active_rows(gm):
    model = gm.screen.model
    return [key for key in model.row_keys if model.row(key).active]


def cell(gm, key, column):
    return gm.combatant_table.cells(gm.combatant_table.row_rect(key))[column]


def count_pixels(gm, rect, colour):
    gm.settle()
    image, wanted = gm.combatant_table.viewport().grab(rect).toImage(), COLOUR.get(colour, QColor(colour)).rgb()
    return sum(image.pixel(x, y) == wanted for x in range(image.width()) for y in range(image.height()))


class PaintedRows(QObject):
    """Collects the numbers of the rows that the table repaints."""

    def __init__(self, table):
        super().__init__(table)
        self.table, self.numbers = table, set()
        table.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            rects = enumerate(map(self.table.row_rect, self.table.rows.row_keys))
            self.numbers.update(number for number, rect in rects if event.region().intersects(rect))
        return False


def member_point(gm, index, count=3):
    return member_places(cell(gm, gm.who("Cultist 1"), HEALTH), count)[index].center()


def cultist_hits(gm):
    return [gm.pools(f"Cultist {number}").hits for number in (1, 2, 3)]


def test_every_turn_has_a_row_and_a_companion_sits_under_its_leader(chapel, qtmodeltester):
    qtmodeltester.check(chapel.screen.model)
    assert [(row[INITIATIVE], row[NAME]) for row in chapel.rows(chapel.combatant_table)] == [
        ("21", "Kestrel, Silhouette · acting"),
        ("19", "Brick, Heavy · up next"),
        ("17", f"{SAINT}, Boss"),
        ("14", "Juno, Rigger"),
        ("14", "Pip, Juno's drone"),
        ("10", "Cultist × 3, 3 standing"),
        ("7", f"{SAINT}, second turn"),
        ("end", f"{VENT}, Hazard · Scald: 1d6 fire"),
    ]
    keys = (chapel.who("Juno"), chapel.who("Pip"), second_turn(chapel))
    full, companion, short = (chapel.combatant_table.row_rect(key).height() for key in keys)
    assert full > companion > short


def test_only_the_row_of_the_turn_under_way_is_highlighted(chapel):
    chapel.next_turns(3)
    assert active_rows(chapel) == [chapel.who("Juno"), chapel.who("Pip")]
    chapel.next_turns(2)
    assert active_rows(chapel) == [second_turn(chapel)]
    chapel.do(Ready(who=chapel.who("Kestrel"), trigger="when it moves"))
    assert chapel.chips("Kestrel") == ["Readied: when it moves"]
    chapel.do(Interrupt(who=chapel.who("Kestrel")))
    assert active_rows(chapel) == [chapel.who("Kestrel")]
    assert {"Kestrel, Silhouette · interrupting", f"{SAINT}, second turn · interrupted"} <= set(chapel.row_names())
    chapel.do(Resume())
    assert active_rows(chapel) == [second_turn(chapel)]


def test_up_next_passes_over_one_who_falls_or_flees(chapel):
    chapel.next_turns(3)
    assert row_texts(chapel)["Cultist × 3"] == "3 standing · up next"
    chapel.do(Withdraw(targets=(chapel.who("Cultist 1"), chapel.who("Cultist 2")), how="fled"))
    assert row_texts(chapel)["Cultist × 3"] == "1 standing · 2 fled · up next"
    chapel.hit("Cultist 3", 99)
    assert chapel.row_names()[5:7] == ["Cultist × 3, 2 fled", f"{SAINT}, second turn · up next"]


def test_an_extra_turns_row_stands_for_its_combatant(chapel):
    table, saint = chapel.combatant_table, chapel.who(SAINT)
    point = table.row_rect(second_turn(chapel)).center()
    chapel.click(table.viewport(), point)
    assert (table.selected(), table.current()) == ((saint,), saint)
    chapel.drag(chapel.number(2), point)
    assert chapel.pools(SAINT).filled == 2
    chapel.enter("1")
    assert chapel.pools(SAINT).filled == 3


def test_dragging_an_extra_turn_moves_it_alone_and_never_between_a_leader_and_its_companion(chapel):
    table, slot = chapel.combatant_table, second_turn(chapel)
    table.select([slot])
    chapel.pick_up(table.selected_slots())
    chapel.hover(table.row_rect(chapel.who("Pip")).topLeft() + QPoint(90, 2))
    assert table.insertion_line_y() == table.row_rect(chapel.who("Cultist 1")).top()
    chapel.drop()
    assert table.rows.row_keys[2:6] == [chapel.who(SAINT), chapel.who("Juno"), chapel.who("Pip"), slot]
    chapel.select("Juno")
    chapel.press("Alt+Up")
    assert table.rows.row_keys[2:6] == [chapel.who("Juno"), chapel.who("Pip"), chapel.who(SAINT), slot]


def test_a_drop_on_a_hazard_does_nothing_even_if_others_are_selected_with_it(chapel):
    done = chapel.encounter.done
    chapel.select(SAINT, VENT)
    chapel.drag(chapel.number(2), VENT)
    assert chapel.encounter.done == done
    chapel.drag(chapel.number(2), SAINT)
    assert [line.name for line in chapel.encounter.last_lines()] == [SAINT]


def test_a_drop_on_a_members_bar_hits_that_member_and_the_whole_group_leaves_out_the_withdrawn(chapel):
    chapel.drag(chapel.number(5), member_point(chapel, 2))
    first, second, third = cultist_hits(chapel)
    assert first == second == 6 > third
    chapel.do(Withdraw(targets=(chapel.who("Cultist 1"),), how="surrendered"))
    chapel.drag(chapel.number(12), member_point(chapel, 2), shift=True)
    assert cultist_hits(chapel) == [6, 0, 0]


@pytest.mark.parametrize("count", [2, 7, 30, 200, 500])
def test_every_member_has_a_place_of_its_own_inside_the_cell(chapel, count):
    health = cell(chapel, chapel.who("Cultist 1"), HEALTH)
    places = member_places(health, count)
    assert len({(place.x(), place.y()) for place in places}) == count
    assert all(health.adjusted(0, 0, 2, 0).contains(place) for place in places)


def test_a_health_bar_changes_colour_as_it_falls_and_temporary_health_extends_it(gm):
    gm.add("Ogre", hits=20, grit=0)
    gm.settle()

    def colours():
        names = ("health_bar", "guard_bar", "harm_bar", "temp_bar")
        return [name for name in names if count_pixels(gm, cell(gm, gm.who("Ogre"), HEALTH), name) > 30]

    assert colours() == ["health_bar"]
    gm.hit("Ogre", 10)
    assert colours() == ["guard_bar"]
    gm.hit("Ogre", 5)
    gm.act("Ogre", "temp", amount=5)
    assert colours() == ["harm_bar", "temp_bar"]


def test_an_unused_column_is_narrow_until_a_modifier_brings_its_gauge(gm):
    gm.add("Ogre", grit=3)
    gm.settle()
    table, who = gm.combatant_table, gm.who("Ogre")
    narrow, command = table.columnWidth(ARMOR), effect_command(gm, "Ogre", "Hardlight", "DR +2")
    empty = count_pixels(gm, cell(gm, who, ARMOR).adjusted(0, 4, 0, -4), "selected")
    tx = gm.encounter.preview(command)
    table.rows.set_previews({who: row_of(tx.fight, tx.rulesets, who)})
    assert 0 < count_pixels(gm, cell(gm, who, ARMOR).adjusted(0, 4, 0, -4), "target") < empty
    gm.do(command)
    assert table.columnWidth(ARMOR) > narrow


def test_chips_tell_their_kinds_apart_and_their_tooltip_says_what_they_do(chapel):
    chapel.do(effect_command(chapel, "Brick", "Hardlight", "DR +2", rounds=2))
    chapel.do(effect_command(chapel, "Brick", "<b>Rust", "DR -1", shown=False))
    chapel.do(effect_command(chapel, "Brick", "Acid", "1d4 fire each turn"))
    chapel.do(effect_command(chapel, "Brick", "Watched"))
    looks = [(chip.look, chip.is_secret) for chip in chapel.combatant_row("Brick").chips]
    assert looks == [("boon", False), ("curse", True), ("tick", False), ("reminder", False)]
    tip = chapel.screen.model.index(1, CONDITIONS).data(Qt.ItemDataRole.ToolTipRole)
    assert "Hardlight · 2 rounds: DR +2\n&lt;b&gt;Rust · secret: DR −1\nAcid 1d4: 1d4" in tip
    chapel.next_turns(7)
    assert chapel.chips("Brick")[0] == "Hardlight · 1 round"


def test_chips_take_a_second_line_before_any_is_left_out(themed_app):
    chips = [Chip(f"Condition {number}", "reminder") for number in range(9)]
    assert [len(line) for line in wrap_chips(chips[:2], 230, 2)] == [2]
    assert [len(line) for line in wrap_chips(chips[:4], 230, 2)] == [2, 2]
    assert [len(line) for line in wrap_chips(chips, 230, 1)] == [2]
    assert wrap_chips(chips, 20, 1) == [chips[:1]]


def test_a_hit_repaints_only_its_targets_row_unless_another_row_shows_the_change(chapel):
    chapel.hit(SAINT, 1)
    chapel.settle()
    numbers = PaintedRows(chapel.combatant_table).numbers
    chapel.hit(SAINT, 1)
    chapel.settle()
    assert numbers == {2}
    chapel.hit(SAINT, 200)
    chapel.settle()
    assert numbers == {2, 6}


def test_a_companions_row_follows_its_leaders_name(chapel):
    assert row_texts(chapel)["Pip"] == "Juno's drone"
    chapel.select("Juno")
    chapel.menu_action("edit").trigger()
    chapel.fill(name="June")
    chapel.press("Return")
    assert row_texts(chapel)["Pip"] == "June's drone"


def test_a_new_phase_wins_the_banner_and_the_log_says_it_once(chapel):
    chapel.hit(SAINT, 40)
    assert "breakthrough" in " ".join(chapel.log()[:2])
    assert chapel.combatant_table.banner_text(chapel.who(SAINT)) == f"{SAINT} enters Meltdown"
    assert chapel.log()[0].lower() == f"{SAINT} enters Meltdown: damage +1".lower()
    assert row_texts(chapel)[SAINT].startswith("Boss · Meltdown")
    chapel.hit(SAINT, 200)
    assert chapel.combatant_table.banner_text(chapel.who(SAINT)).isupper()


def test_the_log_shows_a_rolls_faces_and_whether_the_players_see_it(gm):
    gm.do(RollDice(formula="2d6+3", total=10, faces="3, 4"))
    gm.do(WriteLogNote(text="The door opens", shown=True))
    texts = [gm.screen.log.model.index(row).data(Qt.ItemDataRole.AccessibleTextRole) for row in (1, 0)]
    assert texts == ["Roll 2d6+3: 10 (rolled 3, 4), secret", "Note · The door opens, shown"]


def test_an_avatar_shows_the_portrait(gm):
    picture, buffer = QImage(40, 60, QImage.Format.Format_RGB32), QBuffer()
    picture.fill(QColor("#ff00ff"))
    picture.save(buffer, "PNG")
    add(gm, grit_profile("Ogre"), portrait=gm.campaign.statblocks.add_portrait(bytes(buffer.data().data())))
    gm.settle()
    assert count_pixels(gm, cell(gm, gm.who("Ogre"), NAME), "#ff00ff") > 500


def test_the_last_of_hundreds_of_uneven_rows_can_be_scrolled_to_and_dropped_after(gm):
    newcomers = tuple(Newcomer(who=who) for who in range(1, 500))
    gm.do(AddCombatants(profile=make_profile("grit", "Rat", hits=3), newcomers=newcomers))
    add(gm, grit_profile(VENT, side="hazard"), "start")
    table, last = gm.combatant_table, gm.who("Rat 499")
    table.scroll_to(last)
    gm.settle()
    assert table.viewport().rect().contains(table.row_rect(last).adjusted(0, 0, 0, -1))
    gm.pick_up((gm.who("Rat 1"),))
    gm.hover(table.row_rect(last).bottomLeft() + QPoint(90, -2))
    assert table.insertion_line_y() == table.row_rect(last).bottom() + 1
    gm.drop()
    assert gm.names[-1] == "Rat 1"
