"""A character's details and a fight's rewards, through both undo histories."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gritkeeper.campaign.players.feed import player_log
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.campaign.write_back.rewards import members_who_left
from gritkeeper.domain.characters.details import MAX_AMOUNT, CharacterDetails, format_amount, typed_amount
from gritkeeper.domain.characters.rewards import Recipient, Reward, Rewards
from gritkeeper.domain.commands.damage import FullRestore, SetValues
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.profile import Side
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.domain.views.player_view import Disclosure
from tests.table import grit_profile, integrity_faults_of


@pytest.fixture
def fight(table):
    table.add_statblocks(*(grit_profile(name, side="party", dr=2) for name in ("Ana", "Bo", "Cy")))
    set_amount(table, "Ana", "XP", 100)
    table.open_new_encounter()
    table.add("Rat")
    table.begin()
    table.hit("Ana", 5)
    return table


def set_amount(table, name, balance, amount):
    statblock = table.statblock(name)
    changed = statblock.with_details(statblock.details.with_amount(balance, amount))
    table.campaign.statblocks.write("count", {table.key(name): changed})


def xp(table):
    return [table.statblock(name).details.amount_of("XP") for name in ("Ana", "Bo", "Cy")]


def end(table, amount=50, is_split=False, names=("Ana", "Bo", "Cy"), kept=()):
    recipients = tuple(Recipient(key=table.key(name), name=name) for name in names)
    rewards = Rewards(given=(Reward(balance="xp", amount=amount, is_split=is_split),), recipients=recipients)
    carry_over.end_fight(table.encounter, kept, rewards=rewards)


def test_rewards_are_logged_and_are_one_step_with_end(fight):
    end(fight, 100, is_split=True)
    assert xp(fight) == [134, 33, 33]
    assert fight.encounter.last_lines()[-1].text_lines() == [
        "Rewards: 100 xp to share",
        "  Ana: +34 xp",
        "  Bo: +33 xp",
        "  Cy: +33 xp",
    ]
    fight.reopen()
    fight.encounter.undo()
    assert fight.fight.is_running
    assert xp(fight) == [100, None, None]
    fight.encounter.redo()
    assert xp(fight) == [134, 33, 33]
    assert not integrity_faults_of(fight.campaign.path)


def test_a_reward_is_taken_back_from_a_balance_that_has_been_renamed(fight):
    end(fight)
    ana = fight.statblock("Ana")
    renamed = ana.with_details(ana.details.renamed("XP", "Exp").renamed("Exp", "Glory"))
    fight.campaign.statblocks.write("rename", {fight.key("Ana"): renamed})
    for step, expected in ((fight.encounter.undo, "Glory 100"), (fight.encounter.redo, "Glory 150")):
        step()
        assert list(map(str, fight.statblock("Ana").details.balances)) == [expected]


def test_the_players_are_told_the_amounts_and_no_recipient(fight):
    fight.set_placement("Cy", hidden=True)
    end(fight, names=("Cy",))
    told = str([line for lines in player_log(fight.encounter, Disclosure()) for line in lines][-2:])
    assert ("Rewards: 50 xp each" in told, "Cy" in told) == (True, False)


def test_a_correction_after_an_undone_end_gives_the_rewards_once(fight):
    wrong = fight.hit("Bo", 4)
    end(fight)
    fight.encounter.undo()
    fight.correct(wrong, fight.damage_command("Bo", 3))
    assert xp(fight) == [100, None, None]
    end(fight)
    assert xp(fight) == [150, 50, 50]


def test_details_go_to_the_bestiary_and_come_back(fight):
    end(fight)
    key, party = fight.key("Ana"), fight.campaign.party
    profile = party.fight.profiles[key]
    party.execute(EditCombatant(who=key, profile=copy_with(profile, side=Side.ALLY)))
    assert key in fight.campaign.statblocks.bestiary
    fight.edit_statblock("Ana", profile)
    assert (key in party.members, xp(fight)[0]) == (True, 150)


def test_rewards_are_taken_back_even_when_the_damage_is_left_alone(fight):
    end(fight)
    fight.campaign.party.execute(FullRestore(targets=(fight.key("Ana"),)))
    set_amount(fight, "Ana", "XP", 120)
    for _ in range(2):
        assert "Ana has changed since" in fight.encounter.undo().note
        assert xp(fight) == [70, None, None]
        fight.encounter.redo()
        assert xp(fight) == [120, 50, 50]
    fight.encounter.undo()
    carry_over.resolve_conflicts(fight.encounter, [fight.who("Ana")])
    end(fight)
    assert xp(fight) == [120, 50, 50]


def test_an_edit_is_undone_by_its_difference_after_a_reward(fight):
    set_amount(fight, "Ana", "XP", 130)
    assert not carry_over.find_conflicts(fight.encounter)
    end(fight)
    fight.campaign.history.undo()
    assert xp(fight)[0] == 150
    assert fight.statblock("Ana").state is not None
    fight.encounter.undo()
    fight.campaign.history.redo()
    assert (xp(fight)[0], fight.statblock("Ana").state) == (130, None)


@pytest.mark.parametrize("write", ["end", "end_with_edits", "remove", "store", "party", "conflict"])
def test_details_that_were_edited_during_a_fight_survive(fight, write):
    set_amount(fight, "Ana", "XP", 7)
    ana, by_hand = fight.who("Ana"), SetValues(who=fight.key("Ana"), values={"HITS": 1})
    if write in ("party", "conflict"):
        fight.campaign.party.execute(by_hand)
    if write == "conflict":
        carry_over.resolve_conflicts(fight.encounter, [])
    if write == "remove":
        fight.remove("Ana")
    elif write == "store":
        carry_over.store_combatant(fight.encounter, ana, with_state=True)
    elif write != "party":
        carry_over.end_fight(fight.encounter, [ana] if write == "end_with_edits" else [])
    assert fight.statblock("Ana").state is not None
    assert xp(fight)[0] == 7
    set_amount(fight, "Ana", "XP", 8)
    fight.encounter.undo()
    assert xp(fight)[0] == 8


def test_a_correction_reaches_a_member_who_left_and_was_then_edited(fight):
    wrong = fight.hit("Bo", 6)
    fight.remove("Bo")
    set_amount(fight, "Bo", "XP", 9)
    fight.correct(wrong)
    assert (fight.statblock("Bo").state, xp(fight)[1]) == (None, 9)


def test_rewarding_a_member_who_left_makes_no_conflict_in_their_new_fight(fight):
    fight.remove("Bo")
    first = fight.encounter.id
    assert list(members_who_left(fight.encounter)) == [fight.key("Bo")]
    fight.open_new_encounter()
    fight.remove("Ana", "Cy")
    fight.begin()
    assert not members_who_left(fight.encounter)
    fight.hit("Bo", 5)
    second = fight.encounter.id
    fight.encounter.switch_to(first)
    end(fight)
    fight.encounter.switch_to(second)
    assert not carry_over.find_conflicts(fight.encounter)
    carry_over.end_fight(fight.encounter)
    assert xp(fight) == [150, 50, 50]
    fight.encounter.switch_to(first)
    fight.encounter.undo()
    assert xp(fight) == [100, None, None]
    assert fight.statblock("Bo").state is not None


def test_a_reward_past_the_limit_is_refused_and_the_fight_goes_on(fight):
    with pytest.raises(Refusal, match="Ana cannot get that reward"):
        end(fight, MAX_AMOUNT)
    assert fight.fight.is_running


def test_undo_keeps_the_details_that_a_rest_did_not_touch(fight):
    end(fight)
    statblock = fight.statblock("Ana")
    fight.campaign.statblocks.write("rest", {fight.key("Ana"): replace(statblock, state=None)})
    fight.campaign.history.undo()
    assert fight.statblock("Ana") == statblock


@pytest.mark.parametrize(
    ("text", "expected"),
    [("300", 300), ("+50", 60), ("- 20", -10), ("1,200+5", 1205), ("=-20", -20), (format_amount(-1200), -1200)],
)
def test_typed_amounts(text, expected):
    assert typed_amount(text, 10) == expected


@pytest.mark.parametrize("text", ["", "1.5", "1,5", "ten", "5+", "٣", "9" * 30])
def test_other_text_is_no_amount(text):
    with pytest.raises(Refusal, match="not a whole number"):
        typed_amount(text, 10)


DETAILS = st.dictionaries(st.sampled_from("abc"), st.integers(-5, 5)).map(
    lambda amounts: CharacterDetails(balances=[{"name": name, "amount": each} for name, each in amounts.items()])
)


@given(DETAILS, DETAILS, DETAILS)
def test_a_change_and_its_reverse_leave_every_amount(current, old, new):
    back = current.with_change(old, new).with_change(new, old)
    assert [back.amount_of(name) or 0 for name in "abc"] == [current.amount_of(name) or 0 for name in "abc"]


@pytest.mark.parametrize("seed", range(4))
def test_a_balance_is_always_its_edits_plus_the_rewards_of_the_fights_that_have_ended(fight, seed):
    random, campaign, history = Random(seed), fight.campaign, fight.campaign.history
    ids, first_edit = [fight.encounter.id, campaign.new_encounter("Other")], history.done
    gains = []  # of each campaign edit since, whether or not it is undone

    def edit(gain, change):
        done = history.done
        change()
        if history.done > done:
            gains[done - first_edit :] = [gain]

    def end_or_resolve():
        if conflicts := carry_over.find_conflicts(fight.encounter):
            carry_over.resolve_conflicts(fight.encounter, conflicts if random.random() < 0.5 else [])
        end(fight, 1000)

    steps = [
        lambda: edit(7, lambda: set_amount(fight, "Ana", "XP", xp(fight)[0] + 7)),
        lambda: edit(0, lambda: campaign.party.execute(SetValues(who=fight.key("Ana"), values={"HITS": 2}))),
        lambda: history.done > first_edit and history.undo(),
        history.redo,
        lambda: "Ana" in fight.names and fight.hit("Ana", 3),
        lambda: fight.encounter.switch_to(random.choice(ids)),
        *(end_or_resolve, fight.encounter.undo, fight.encounter.redo) * 2,
    ]
    for _ in range(60):
        with suppress(Refusal):
            random.choice(steps)()
        ended = sum(summary.turn.ended for summary in campaign.encounter_summaries().values())
        assert xp(fight)[0] == 100 + sum(gains[: history.done - first_edit]) + 1000 * ended
