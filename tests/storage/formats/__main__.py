"""Writes the present format's file, what it holds, and its schema: `python -m tests.storage.formats`."""

import json
import sys
from pathlib import Path

from gritkeeper.campaign.files.open import save_as
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.characters.rewards import Recipient, Reward, Rewards
from gritkeeper.domain.commands.abilities import GiveItem, UseAbility
from gritkeeper.domain.commands.clocks import AdvanceClock, SetClock
from gritkeeper.domain.commands.conditions import ChangeCondition, ClearCondition, ClearOneCondition
from gritkeeper.domain.commands.damage import FullRestore, SetValues
from gritkeeper.domain.commands.encounter import RenameFight, WriteNotes
from gritkeeper.domain.commands.interrupts import Interrupt, Ready, Resume
from gritkeeper.domain.commands.log_only import RollDice, WriteLogNote
from gritkeeper.domain.commands.placement import SetLeader, Withdraw
from gritkeeper.domain.commands.roster import ApplyTuning, EditCombatant
from gritkeeper.domain.commands.turn_order import ActNow, Delay, MoveInTurnOrder, SetInitiative, SetRound
from gritkeeper.domain.fight.clocks import Clock
from gritkeeper.domain.values import copy_with
from gritkeeper.storage.migrations.runner import latest_format
from tests.effects import add, give_effect
from tests.games.ships import WITHOUT_PLATING, add_ship, ship
from tests.plain_demo import plain_demo
from tests.storage.formats import RELEASED, held_by
from tests.storage.formats.schema import schema_lines
from tests.strategies import BOSS_PARTS
from tests.table import Table, grit_profile


def with_every_kind_of_command(table):
    picture = table.campaign.statblocks.add_portrait(b"not really a picture")
    table.add_statblocks(copy_with(grit_profile("Ærø 竜", hits=30, grit=2, dr=3), portrait=picture))
    table.open_new_encounter("Everything")
    table.add_from_statblock("Ærø 竜")
    table.add("Rat", "Bat")
    rat = table.who("Rat")
    table.do(SetInitiative(who=rat, initiative=9))
    table.do(MoveInTurnOrder(targets=(rat,), before=None))
    table.set_placement("Bat", hidden=True, alias="A flutter")
    table.begin()
    wrong = table.hit("Ærø 竜", "9 kinetic", by="Vex")
    table.hit("Orla", 6)
    for name in ("Burning", "Slowed", "Stunned"):
        table.apply_condition("Rat", name)
    table.do(ChangeCondition.for_index(table.fight, rat, 0, amount=3))
    table.do(ClearOneCondition.for_index(table.fight, rat, 1))
    table.do(ClearCondition(who=rat, name="Stunned"))
    table.do(ActNow(who=rat))
    table.do(Delay())
    table.set_house_rules("typed-damage", cap=60)
    table.next_turns(3)
    table.act("Rat", "heal", amount=1)
    table.do(SetValues(who=rat, values={"HITS": 4}))
    table.do(FullRestore(targets=(table.who("Bat"),)))
    table.do(EditCombatant(who=rat, profile=grit_profile("King Rat", hits=12)))
    table.do(ApplyTuning(edits=(EditCombatant(who=rat, profile=grit_profile("King Rat", hits=14)),)))
    table.correct(wrong, table.damage_command("Ærø 竜", "12 fire", by="Vex"))
    table.correct(wrong, table.damage_command("Orla", 1), inserted=True)
    carry_over.store_combatant(table.encounter, rat, with_state=True)
    table.edit_statblock("Tamsin", table.statblock("Tamsin").profile)
    table.campaign.party.execute(SetValues(who=table.key("Tamsin"), values={"HITS": 3}))
    carry_over.resolve_conflicts(table.encounter, [table.who("Tamsin")])
    table.remove("Orla")
    table.do(RenameFight(name="Everything, once"))
    table.do(WriteNotes(notes="Two\nlines"))
    recipients = (Recipient(key=table.key("Vex"), name="Vex"),)
    rewards = Rewards(given=(Reward(balance="XP", amount=5, is_split=True),), recipients=recipients)
    carry_over.end_fight(table.encounter, rewards=rewards)
    table.encounter.undo()
    table.campaign.delete_encounter(table.campaign.new_encounter("Deleted"))


def with_a_boss_fight(table):
    table.open_new_encounter("A boss")
    stats = {"phases": [{"name": "Rage", "below_percent": 90, "modifiers": "DR +1"}], "items": [{"name": "Relic"}]}
    boss = add(table, "grit", "Boss", stats, initiative=(17, 7), **BOSS_PARTS)
    minion = add(table, "grit", "Minion")
    add(table, "grit", "Vent", side="hazard", acts_at="end")
    table.do(SetLeader(targets=(minion,), leader=boss))
    table.do(SetClock(clock=Clock(id=9001, name="Doom", size=4, each_round=True)))
    table.begin()
    table.do(UseAbility(by=boss, name="Ward", targets=(minion,)))
    give_effect(table, "Minion", "Acid: 2d1 each turn, DR -1, save ends")
    table.act("Boss", "temp", amount=3, rounds=2)
    table.hit("Boss", 12, pierce=1)
    for continues in (False, True):
        table.do(copy_with(table.damage_command("Minion", 1, by="Boss"), weapon="Breath", continues=continues))
    table.do(Ready(who=minion, trigger="a door opens"))
    table.next_turns(1)
    table.do(Interrupt(who=minion))
    table.do(Resume())
    table.do(SetRound(round=3))
    table.next_turns(len(table.fight.order.slot_ids))
    table.do(GiveItem(who=boss, to=minion, name="Relic"))
    table.do(AdvanceClock(id=9001))
    table.do(RollDice(formula="1d20", total=12, faces="12", shown=True))
    table.do(WriteLogNote(text="The lights fail"))
    table.do(Withdraw(targets=(minion,), how="fled"))


def with_a_game_that_changes(table):
    table.campaign.games.save(ship())
    table.open_new_encounter("A game of our own")
    add_ship(table, "Raider", hull=20, plating=3, resist=["fire"], attacks=[{"name": "Gun", "damage": "4"}])
    add_ship(table, "Hauler", hull=9, plating=1, shield=2)
    table.begin()
    table.hit("Raider", "9 fire")
    table.campaign.games.save(ship(**WITHOUT_PLATING, name="Bare hulls"))
    table.hit("Raider", 5)
    table.do(EditCombatant(who=table.who("Hauler"), profile=table.target("Hauler").profile.with_name("Barge")))
    table.next_turns(2)


def with_a_journal(table):
    journal, encounters = table.campaign.journal, table.campaign.encounter_list
    night = journal.tonight()
    journal.write_notes(journal.split(night.id, night.encounters[-1]), "The raiders got away")
    journal.rename(night.id, "The first night")
    encounters.set_collapsed(encounters.add_chapter("Act one", night.encounters[0]), True)
    encounters.set_archived(night.encounters[1:2], True)
    encounters.sort_by("name")


if latest_format() in RELEASED:
    sys.exit(f"Format {latest_format()} has been released. Add a migration first.")
table = Table(plain_demo())
with_every_kind_of_command(table)
with_a_boss_fight(table)
with_a_game_that_changes(table)
with_a_journal(table)
path = Path(__file__).with_name(f"{latest_format()}.gritkeeper")
save_as(path, table.campaign)
path.with_suffix(".json").write_text(json.dumps(held_by(table.campaign), ensure_ascii=False) + "\n", encoding="utf-8")
path.with_suffix(".schema.txt").write_text("\n".join(schema_lines()) + "\n", encoding="utf-8")
