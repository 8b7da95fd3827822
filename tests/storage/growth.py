"""Long fights and long records, and how many bytes a change to them adds to the campaign."""

from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.domain.commands.clocks import AdvanceClock, SetClock
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, SetValues
from gritkeeper.domain.commands.encounter import WriteNotes
from gritkeeper.domain.commands.roster import AddCombatants, EditCombatant, Newcomer
from gritkeeper.domain.commands.turn_order import MoveInTurnOrder, NextTurn, SetTurnOrder
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.fight.clocks import Clock
from tests.games.ships import ship
from tests.table import Table, grit_profile

NOTES = " ".join(f"Room {number} is dark." for number in range(1000))
ATTACKS = [{"name": f"Claw {number}", "damage": f"{number}d6"} for number in range(1, 21)]


def beasts(count=1, **fields):
    """Return a table, in memory, at which a fight of that many beasts has begun."""
    profile = grit_profile("Beast", hits=999_999, grit=8, dr=9999, **fields)
    newcomers = tuple(Newcomer(who=who + 1) for who in range(count))
    setup = [AddCombatants(profile=profile, newcomers=newcomers), SetTurnOrder(begin=True)]
    return Table(unsaved_campaign("Growth", setup=setup))


def hit_on(who, amount=10_010, damage_type="fire"):
    """Return a hit that passes Grit, erodes DR and takes HITS."""
    return DealDamage(targets=(DamageTarget(who=who),), hit=(DamagePart(amount=amount, type=damage_type),))


def long_fight(entries, targets=10):
    """Return the commands of a fight in which the hits go round the first `targets` beasts, and fell none of them."""
    return [
        NextTurn() if number % 3 == 2 else hit_on(number % targets + 1, 10_010 - number * 2 // 3 // targets)
        for number in range(entries)
    ]


def bytes_added(campaign, change, times=1):
    """Call `change` with 0, 1 and so on, and return how much the campaign has grown."""

    def size():
        pragma = campaign.connection.pragma
        return (pragma("page_count") - pragma("freelist_count")) * pragma("page_size")

    before = size()
    for number in range(times):
        change(number)
    return size() - before


def adding_conditions():
    table = beasts()
    return table, lambda number: table.apply_condition("Beast", f"Hex {number}", turns=999)


def counting_down():
    table, add = adding_conditions()
    for number in range(50):
        add(number)
    return table, lambda _: table.next_turns()


def moving_in_the_order():
    table = beasts(500)
    return table, lambda number: table.do(MoveInTurnOrder(targets=(number + 5,), before=400))


def advancing_clocks():
    table = beasts()
    for id_ in range(1, 13):
        table.do(SetClock(clock=Clock(id=id_, name=f"The ritual in room {id_}", size=12)))
    return table, lambda number: table.do(AdvanceClock(id=number % 12 + 1))


def editing_a_combatant():
    table = beasts(notes=NOTES, attacks=ATTACKS)
    return table, lambda number: table.do(EditCombatant(who=1, profile=table.fight.profiles[1].with_name(f"B{number}")))


def writing_notes():
    table = beasts()
    return table, lambda number: table.do(WriteNotes(notes=NOTES.replace(f"Room {number} ", "The hall ")))


def hurting_a_party_member():
    table = beasts()
    table.add_statblocks(grit_profile("Ana", hits=999, side="party", notes=NOTES, attacks=ATTACKS))
    key = table.key("Ana")
    return table, lambda number: table.campaign.party.execute(SetValues(who=key, values={"HITS": number + 1}))


def hurting_each_member():
    table = beasts()
    names = ["Ana", "Bo", "Cy"]
    table.add_statblocks(*(grit_profile(name, hits=999, side="party", notes=NOTES[:3000]) for name in names))
    keys, party = list(map(table.key, names)), table.campaign.party
    return table, lambda number: party.execute(SetValues(who=keys[number % 3], values={"HITS": number + 1}))


def writing_back():
    table, _ = hurting_a_party_member()

    def step(number):
        steps = table.add_from_statblock, lambda name: table.hit(name, 3), table.remove
        steps[number % 3]("Ana")

    return table, step


def changing_a_house_rule():
    table = beasts()
    table.campaign.games.save(ship())
    return table, lambda number: table.set_house_rules("typed-damage", cap=number + 1)


# Each function returns a table, and a function that makes one small change there, given 0, 1 and so on.
SMALL_CHANGES = {
    "Adding one more condition": adding_conditions,
    "Counting down 50 conditions": counting_down,
    "Moving one of 500 in the order": moving_in_the_order,
    "Advancing one of 12 clocks": advancing_clocks,
    "Editing a combatant with long notes": editing_a_combatant,
    "Editing an encounter's long notes": writing_notes,
    "Hurting a member with long notes": hurting_a_party_member,
    "Hurting each of three members in turn": hurting_each_member,
    "A member joins, is hit, or leaves": writing_back,
    "A house rule, beside a defined game": changing_a_house_rule,
}
