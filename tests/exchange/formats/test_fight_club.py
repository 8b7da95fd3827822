"""The XML of Fight Club and Game Master."""

import pytest

from gritkeeper.domain.profile import Side
from gritkeeper.exchange.parsing.read_result import NoStatblocks, Unreadable
from gritkeeper.exchange.readers.apps.fight_club import read_xml
from tests.exchange.formats.app_files import attacks, outline, profile, rows

SPADE = "Melee Weapon Attack: +3 to hit, reach 5 ft., one target. 4 (1d6+1) bludgeoning damage."


def part(tag, name="", *texts, more=""):
    named = f"<name>{name}</name>" if name else ""
    return f"<{tag}>{named}{''.join(f'<text>{text}</text>' for text in texts)}{more}</{tag.split()[0]}>"


def monster(*parts, name="Peat Digger"):
    return part("monster", name, more="<size>L</size><ac>13 (hide)</ac><hp>22 (4d8+4)</hp>" + "".join(parts))


def entities_that_multiply():
    levels = "".join(f'<!ENTITY e{level} "{f"&e{level - 1};" * 9}">' for level in range(1, 12))
    return f'<!DOCTYPE a [<!ENTITY e0 "ha">{levels}]><a>&e11;</a>'


def read_one(*parts):
    (result,) = read_xml(monster(*parts))
    return result.read()


def test_a_compendium_gives_its_monsters_each_with_its_own_source(tmp_path):
    fields = "<dex>12</dex><init>4</init><save>Con +5</save><resist>cold</resist><npc>YES</npc><smell>peat</smell>"
    digger = monster(fields, part("action", "Spade", SPADE, more="<attack>Spade|+3|1d6+1</attack>"))
    path = tmp_path / "bog.xml"
    path.write_text(f"\n<?xml version='1.0'?>\n<compendium>{part('spell', 'Drip')}\n{digger}</compendium>")
    (row,) = rows(path)
    stats = profile(row)["stats"]
    assert (stats["hp"], stats["ac"], stats["size"], stats["con_save"]) == (22, 13, "large", 5)
    assert (profile(row)["initiative_bonus"], stats["resist"]) == (4, ["cold"])
    assert attacks(row) == [("Spade", 3, "1d6+1 bludgeoning")]
    assert "Smell: peat" in profile(row)["notes"]
    assert (row.location, row.source.text) == ("bog.xml, line 4", digger)
    (again,) = rows(row.source)
    assert (again.record, "ac 13 (hide)" in again.understood) == (row.record, True)


def test_several_monsters_may_be_pasted():
    assert [row.name for row in rows(f"{monster(name='A')}\n{monster(name='B &amp; C')}")] == ["A", "B & C"]


def test_an_attack_element_counts_only_when_the_text_has_no_attack():
    (row,) = rows(
        monster(
            part("action", "Spade", SPADE, more="<attack>Spade|+9|5d6</attack>"),
            part("action", "Kick", "It kicks.", more="<attack>Kick|4|(1d4+2)+(1d6)</attack>"),
            part("action", "Sulk", "It leaves for 2d10 days.", more="<attack>Days||2d10</attack>"),
        )
    )
    assert [(name, bonus, damage.replace(" ", "")) for name, bonus, damage in attacks(row)] == [
        ("Spade", 3, "1d6+1bludgeoning"),
        ("Kick", 4, "1d4+2+1d6"),
    ]
    assert "Spade +9 5d6" in profile(row)["notes"]


def test_the_damage_of_a_save_is_not_dealt_by_the_hit_too():
    text = "Ranged Weapon Attack: +8 to hit. The target must make a DC 15 Constitution saving throw, taking 9 (2d8) "
    text += "poison damage on a failed save."
    (row,) = rows(monster(part("action", "Spit", text, more="<attack>Spit|+8|2d8</attack>")))
    assert sum("2d8" in damage for _, _, damage in attacks(row)) == 1


def test_limits_and_sections():
    digger = read_one(
        part("trait", "Source", "The Bog Book"),
        part("action", "Spit", "Ptui.", more="<recharge>D5</recharge>"),
        part("action", "", "It is <b>very</b> wet."),
        part("action", "Sink (2/Day) (Bonus Action)", "Down.", more="<recharge>2/DAY</recharge>"),
        part("legendary", "", "It can take 2 legendary actions."),
        part("legendary", "Shove", "Oof."),
        part("legendary", "Lair Actions"),
        part("legendary", "", "At 20:", "• Mud rises.", "• Fog falls."),
        part("legendary", "Regional Effects"),
        part("legendary", "", "• Boots leak."),
    )
    assert outline(digger) == [
        ("action", "Spit (Recharge 5-6)"),
        ("bonus_action", "Sink (2/Day)"),
        ("legendary", "Shove"),
        ("lair", "Lair action 1"),
        ("lair", "Lair action 2"),
    ]
    assert (digger.entries[0].text, digger.legendary_actions) == ("Ptui.\nIt is very wet.", 2)
    notes = digger.unmapped_fields
    assert (notes["Source"], notes["Lair actions"], notes["Regional effects"]) == (
        "The Bog Book",
        "At 20:",
        "• Boots leak.",
    )


def test_the_newer_layout_of_legendary_and_lair_actions():
    digger = read_one(
        part("legendary", "Legendary Actions (4/Turn)", "It acts.", more="<recharge>4/TURN</recharge>"),
        part("legendary", "Shove", "Oof."),
        part('legendary category="lair"', "Mud", "It rises."),
    )
    assert (outline(digger), digger.legendary_actions) == ([("legendary", "Shove"), ("lair", "Mud")], 4)


def test_a_campaign_gives_its_characters_and_each_kind_of_monster_once():
    stats = "<hpMax>31</hpMax><ac>16</ac><abilities>10,16,12,8,13,9</abilities>"
    save = "<savingThrow><modifier>4</modifier></savingThrow><savingThrow><ability>3</ability></savingThrow>"
    bite = part("action", "Bite", more="<attack><name>Bite</name><atk>6</atk><dmg>2d10+4</dmg></attack>")
    eels = (
        part("monster", "Eel", more=f"<uid>{n}</uid><label>Eel {n}</label><cr>-1</cr>{stats}{bite}") for n in (3, 4)
    )
    combatants = "".join(f"<combatant>{each}</combatant>" for each in ("<monster><uid>1</uid></monster>", *eels))
    people = part("pc", "Elf Scout 3", more=f"<uid>1</uid><label>Ysa</label>{stats}{save}")
    people += part("npc", "Guard", more=f"<label>Old Tam</label><size>1</size>{stats}")
    text = f"<data><campaign>{people}<encounter>{combatants}</encounter></campaign></data>"
    ysa, tam, eel = (result.read() for result in read_xml(text))
    assert (ysa.name, ysa.side, ysa.health, ysa.scores["DEX"]) == ("Ysa", Side.PARTY, 31, 16)
    assert (ysa.saves, ysa.unmapped_fields["Class"]) == ({"STR": 4, "INT": 0}, "Elf Scout 3")
    assert (tam.name, tam.side, tam.size) == ("Old Tam", Side.ALLY, "Small")
    assert (eel.name, eel.side, eel.tags, eel.entries[0].stated[0].to_hit) == ("Eel", Side.ENEMY, ["CR 1/4"], 6)


@pytest.mark.parametrize(
    ("declared", "encoding", "chosen"),
    [("windows-1251", "cp1251", ""), ("UTF-16", "utf-16", ""), ("UTF-8", "utf-16", ""), ("UTF-8", "cp1251", "cp1251")],
)
def test_encodings(tmp_path, declared, encoding, chosen):
    path = tmp_path / "bog.xml"
    path.write_bytes(f'<?xml version="1.0" encoding="{declared}"?>{monster(name="Торфяник")}'.encode(encoding))
    assert rows(path, encoding=chosen)[0].name == "Торфяник"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<svg xmlns='urn:x'><g/></svg>", "root element is <svg>"),
        ("<compendium><spell/><spell/><item/></compendium>", "compendium with spells and items, and no monsters"),
        ("<campaign><note/></campaign>", "campaign with no statblocks"),
        ("<pc><character><name>Ysa</name></character></pc>", "character sheet"),
    ],
)
def test_other_xml_is_named(text, message):
    with pytest.raises(NoStatblocks, match=message):
        read_xml(text)


@pytest.mark.parametrize(
    ("make_text", "message"),
    [
        (lambda: "\n<compendium>\n<monster>\n<name>A & B</name>", r"Line 4 is not valid XML: .* Write each & as &amp;"),
        (lambda: "<compendium>\n<monster><name>A</monster>", "Line 2 is not valid XML"),
        (lambda: "", "Line 1 is not valid XML"),
        (lambda: "<a>" * 100_000, "nested more than 50"),
        (lambda: "<a>" + "<pc><b/></pc>" * 100_001, "more than 100,000 statblocks"),
        (lambda: monster("<a/>" * 50_001), "more than 50,000 XML elements"),
        (entities_that_multiply, "defines XML entities"),
        (lambda: '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "defines XML entities"),
    ],
)
def test_bad_xml_is_refused(make_text, message):
    with pytest.raises(Unreadable, match=message):
        read_xml(make_text())


def test_no_other_file_is_loaded(tmp_path):
    (dtd := tmp_path / "names.dtd").write_text('<!ENTITY who "Loaded">')
    start = f'<?xml version="1.0"?><!DOCTYPE compendium SYSTEM "{dtd.as_uri()}">'
    found = rows(f"{start}<compendium>{monster(name='&who;')}{monster()}</compendium>")
    assert "Entity 'who' not defined" in found[0].error
    assert found[1].name == "Peat Digger"
