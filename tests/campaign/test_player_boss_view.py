"""What the players see of effects, phases, extra turns, clocks, rolls and notes."""

import pytest

from gritkeeper.campaign.clocks import add_clock, current_clocks, move_clock
from gritkeeper.campaign.players.feed import PlayerFeed, player_log
from gritkeeper.campaign.roll_request import RollRequest
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.commands.conditions import ClearCondition
from gritkeeper.domain.commands.interrupts import Interrupt, Ready, Resume
from gritkeeper.domain.commands.log_only import RollDice, WriteLogNote
from gritkeeper.domain.commands.placement import Withdraw
from gritkeeper.domain.commands.turn_order import SetRound
from gritkeeper.domain.views.player_moments import MomentKind
from gritkeeper.domain.views.player_view import Disclosure
from tests.campaign.boss_table import begin_boss_fight, give_effect, join

SAINT = "The Furnace Saint"


class Players:
    """Follows the feed, as the display does."""

    def __init__(self, table, **disclosure):
        self.table, self.disclosure = table, Disclosure(**disclosure)
        self.feed = PlayerFeed(table.campaign, self.show)
        self.show(Update("opened"))

    def show(self, update):
        self.view, self.moment, _ = self.feed.frame(self.disclosure, update)

    def card(self, name):
        return next(combatant for combatant in self.view.combatants if combatant.name == name)

    @property
    def turn(self):
        cards = self.view.combatants
        next_name = next((card.name for card in cards if card.is_next), None)
        return [card.name for card in cards if card.acting], self.view.turn_note, next_name

    @property
    def log(self):
        return [str(line) for lines in player_log(self.table.encounter, self.disclosure) for line in lines]


@pytest.fixture
def players(table):
    begin_boss_fight(table)
    return Players(table)


def test_an_effect_is_a_buff_or_a_curse_and_says_what_it_does_only_on_a_friend(table, players):
    give_effect(table, "Brick", "Hardlight: DR +2, 2 rounds")
    give_effect(table, "Brick", "Hex: AF -1, Morvane save ends, concentration")
    give_effect(table, "Cultist", "Rage: damage +3")
    assert [badge.text for badge in players.card("Brick").badges] == [
        "▲ Hardlight: DR +2 · 2 rounds",
        "▼ Hex: AF −1, save ends",
    ]
    assert players.card("Brick").gauges[0].modifier == 2
    assert [badge.text for badge in players.card("Cultist").badges] == ["▲ Rage"]
    assert "Brick · DR 5 (3 of 3, +2); now Hardlight: DR +2" in players.log


def test_an_enemys_temporary_health_is_as_secret_as_its_health(table, players):
    before = players.view
    table.act("Cultist", "temp", amount=4, rounds=2)
    assert players.view == before
    assert "HITS 6 of 6, +4 temp" in str(Players(table, health="numbers").card("Cultist"))


def test_health_above_the_known_maximum_does_not_show(table, players):
    before, log = players.view, players.log
    give_effect(table, "Brick", "Gift: HITS +5, DR +2", shown=False)
    table.act("Brick", "heal", amount=5)
    assert (table.pools("Brick").hits, players.view, players.log) == (19, before, log)


@pytest.mark.parametrize(
    ("change", "damage", "shown"), [("+3", 0, "0 of 5"), ("+3", 7, "4 of 5"), ("-3", 2, "5 of 5, broken")]
)
def test_a_secret_change_to_grit_does_not_show_after_the_reset(table, players, change, damage, shown):
    give_effect(table, SAINT, f"Gift: Grit {change}", shown=False)
    assert str(players.card(SAINT).gauges[0]) == "Grit 0 of 5"
    table.next_turns(2)
    table.hit(SAINT, damage)
    assert (table.pools(SAINT).ceiling, str(players.card(SAINT).gauges[0])) == (5 + int(change), f"Grit {shown}")
    table.do(ClearCondition(who=table.who(SAINT), name="Gift"))
    assert str(players.card(SAINT).gauges[0]) == f"Grit {shown}"


def test_a_boss_acts_twice_a_companion_with_its_leader_and_a_hazard_last(table, players):
    turns = []
    for _ in range(5):
        table.next_turns(1 if turns else 2)
        turns.append(players.turn)
    assert turns == [
        ([SAINT], "turn 1 of 2", "Juno"),
        (["Juno", "Pip"], "", "Cultist"),
        (["Cultist"], "", SAINT),
        ([SAINT], "turn 2 of 2", "Steam vent"),
        (["Steam vent"], "", "Kestrel"),
    ]
    assert (players.card("Pip").leader, str(players.card("Pip"))) == ("Juno", "Pip: HITS 4 of 4")
    assert str(Players(table, health="numbers", defences="all").card("Steam vent")) == "Steam vent"
    assert str(players.card("Steam vent")) == "Steam vent"


def test_two_turns_in_a_row_are_both_announced(table):
    join(table, {"name": "Boss", "stats": {"hits": 9}}, (20, 19))
    table.add("Ana", side="party", initiative=1)
    table.begin()
    players = Players(table)
    assert players.turn == (["Boss"], "turn 1 of 2", "Boss")
    table.next_turns()
    assert players.log[-2:] == ["Boss · turn starts", "Boss · extra turn starts"]


@pytest.mark.parametrize(("order", "nexts"), [("reroll", ["Bo", "Cy", None]), ("picked", [None, "Cy", None])])
def test_nobody_is_next_while_that_is_undecided(table, order, nexts):
    table.campaign.rulebook.revise("order", turn_order=order)
    table.add("Ana", "Bo", "Cy", side="party")
    table.begin()
    players = Players(table)
    for expected in nexts:
        assert players.turn[2] == expected
        table.next_turns()


def test_a_hidden_bosss_extra_turn_and_a_hidden_leader_give_nothing_away(table, players):
    table.set_placement(SAINT, "Juno", hidden=True)
    table.next_turns(4)
    before = players.view
    assert (players.turn, players.card("Pip").leader) == ((["Cultist"], "", "Steam vent"), "")
    assert (table.next_turns(), players.view) == ([SAINT], before)


def test_a_readied_action_and_its_interruption(table, players):
    table.do(Ready(who=table.who("Brick"), trigger="when Morvane moves"))
    table.do(Ready(who=table.who("Cultist")))
    assert ([badge.text for badge in players.card("Brick").badges], players.card("Cultist").badges) == (["Readied"], ())
    table.do(Interrupt(who=table.who("Brick")))
    assert players.turn == (["Brick"], "interrupts", "Kestrel")
    table.do(Resume())
    assert players.log[-4:] == [
        "Brick · now Readied",
        "Brick · interrupts",
        "Brick · no longer Readied",
        "Kestrel · goes on with its turn",
    ]


@pytest.mark.parametrize("interrupter", ["Ana", "Bo"])
def test_interrupting_a_hidden_turn_does_not_give_its_round_away(table, interrupter):
    table.add("Stalker", "Ana", "Bo")
    table.set_placement("Stalker", hidden=True)
    table.do(add_clock(table.encounter, "Fuse", 1, each_round=True))
    table.begin()
    players = Players(table)
    table.next_turns(3)
    before = players.view
    table.do(Interrupt(who=table.who(interrupter)))
    assert (table.round, players.view.round, players.turn[:2]) == (2, 1, ([interrupter], "interrupts"))
    table.do(Resume())
    assert (players.view, before.clocks[0].filled) == (before, 0)
    table.next_turns()
    assert (players.view.round, players.moment[:2]) == (2, ("is full", "Fuse"))


def test_setting_the_round_starts_no_turn(table, players):
    log = players.log
    table.do(SetRound(round=5))
    assert (players.view.round, players.log) == (5, log)


def test_fleeing_surrender_and_a_change_of_sides_in_a_group(table):
    table.add("Rat", "Rat", "Rat", "Rat")
    table.set_placement(*table.names, grouped=True)
    table.begin()
    players = Players(table)
    table.do(Withdraw(targets=(1,), how="fled"))
    table.do(Withdraw(targets=(2,), how="surrendered"))
    table.set_placement("Rat 4", side="ally")
    assert players.card("Rat × 3").state == "1 standing, 1 fled, 1 surrendered"
    assert players.card("Rat 4").notes == ("changed sides",)
    assert players.log[-3:] == ["Rat 1 · Fled", "Rat 2 · Surrendered", "Rat 4 · changes sides; HITS 10 of 10"]


def test_a_new_phase_wins_over_a_breakthrough_and_the_next_stays_secret(table, players):
    table.hit(SAINT, 34, by="Brick")
    assert players.moment == ("enters Meltdown", SAINT, "", MomentKind.PHASE)
    assert players.card(SAINT).notes == ("Meltdown", "acts twice")
    everything = f"{players.view!r} {players.log}"
    secrets = ("Ashes", "Slag Wave", "Backdraft", "Heat", "Censer", "Alarm", "Boss")
    assert ("enters Meltdown" in everything, [word for word in secrets if word in everything]) == (True, [])


@pytest.mark.parametrize(("name", "turns", "kind"), [("Cultist", 4, "MINOR"), (SAINT, 2, "BREAKTHROUGH")])
def test_only_a_bosss_breakthrough_by_a_tick_fills_the_screen(table, players, name, turns, kind):
    table.apply_condition(name, "Burning", amount=10 if name == SAINT else 2)  # the Saint resists fire
    table.next_turns(turns)
    assert (players.moment.call_out, players.moment.kind) == ("breakthrough", MomentKind[kind])


def test_only_an_open_clock_is_shown_and_announced(table, players):
    reactor, alarm = current_clocks(table.encounter)
    table.do(move_clock(table.encounter, alarm.id, 3))
    assert (players.view.clocks, players.moment) == ((("Reactor critical", 2, 6),), None)
    table.do(move_clock(table.encounter, reactor.id, 4))
    assert (players.moment[:2], players.log[-1]) == (("is full", "Reactor critical"), "Reactor critical is full")


def test_between_fights_only_the_campaigns_clocks_show(table):
    players = Players(table)
    table.do(add_clock(table.encounter, "Ambush", 2))
    command = add_clock(table.encounter, "Winter", 1, of_campaign=True)
    table.do(command)
    table.do(move_clock(table.encounter, command.clock.id, 1))
    assert (players.view.clocks, players.moment.subject) == ((("Winter", 1, 1),), "Winter")


def test_a_shown_roll_or_note_stays_until_the_turn_passes_or_it_is_undone(table, players):
    table.set_placement("Cultist", hidden=True)
    table.do(RollDice(formula="1d20", total=3))
    table.do(WriteLogNote(text="Morvane lies"))
    table.do(RollDice(formula="AF", total=9, who=table.who("Brick"), shown=True))
    table.do(RollDice(formula="Stealth", total=7, who=table.who("Cultist"), shown=True))
    table.do(WriteLogNote(text="The floor shakes", shown=True))
    shown = ["Brick · AF: 9", "Stealth: 7", "Note · The floor shakes"]
    assert (list(players.view.notices), players.log[-4:]) == (shown, ["Cultist · is gone", *shown])
    table.encounter.undo()
    table.hit("Brick", 1)
    assert list(players.view.notices) == shown[:2]
    table.next_turns()
    assert players.view.notices == ()


def test_a_check_before_the_fight_names_no_enemy(table):
    table.add("Dragon")
    players = Players(table)
    table.do(RollDice(formula="Stealth", total=7, who=1, shown=True))
    assert (players.view.notices, players.log) == (("Stealth: 7",), ["Stealth: 7"])


def test_requested_rolls_are_shown_for_visible_combatants_of_the_live_fight(table, players):
    table.set_placement("Juno", hidden=True)
    here, text = table.encounter.id, "roll AF against TL 3"
    requests = [RollRequest(here, table.who(name), text) for name in ("Kestrel", "Juno", "Brick")]
    table.campaign.rolls_requested.emit([*requests, RollRequest(here + 1, table.who("Pip"), "roll DF")])
    assert players.view.requests == (f"Kestrel, Brick: {text}",)
    table.campaign.rolls_requested.emit([])
    assert players.view.requests == ()
