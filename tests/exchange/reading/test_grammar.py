"""The table of cases for the reader of action text."""

import pytest

from gritkeeper.exchange.actions.grammar import read_action
from gritkeeper.exchange.actions.short_form import split_attack_list
from tests.exchange.reading.rows import read_one

HIT = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: "
SAVE = "Each creature there must make a DC 13 Dexterity saving throw"


def describe(attack):
    save = f"{attack.save} {attack.dc} {'half' if attack.half_on_save else 'none'}"
    roll = save if attack.save else "" if attack.to_hit is None else f"{attack.to_hit:+}"
    return " ".join(filter(None, (roll, attack.damage, attack.ruleset_fields.get("condition"))))


def read(text):
    action = read_action(text)
    return "; ".join(map(describe, (*action.attacks, *filter(None, [action.follow_up]))))


@pytest.mark.parametrize(
    ("text", "damage"),
    [
        ("7 (1d8 + 3) piercing damage.", "1d8+3 piercing"),
        ("1 piercing damage. It takes 3 (1d6) acid damage each turn.", "1 piercing"),
        ("2 (1d6 − 1) *Cold* damage.", "1d6-1 cold"),
        ("7 (1d8+3) piercing damage +3 (1d6) fire damage.", "1d8+3 piercing + 1d6 fire"),
        ("7 (1d8 + 3) piercing, 3 (1d6) fire and 2 (1d4) cold damage.", "1d8+3 piercing + 1d6 fire + 1d4 cold"),
        ("7 (2d6) fire damage, and the target takes an extra 3 (1d6) cold damage.", "2d6 fire + 1d6 cold"),
        ("7 (2d6) fire damage. The target also takes 3 (1d6) cold damage.", "2d6 fire + 1d6 cold"),
        ("7 (2d6) acid, cold, fire, or poison damage (its choice).", "2d6 acid"),
        ("9 (`1d12 + 3`) magical fire damage plus 3 (1d6) cold or acid damage.", "1d12+3 fire + 1d6 cold"),
        ("4 (1d8) slashing damage, or 5 (1d10) slashing damage if in two hands.", "1d8 slashing"),
        ("4 (1d8) cold damage or 5 (1d10) cold damage if in two hands plus 2 (1d4) fire.", "1d8 cold + 1d4 fire"),
        ("4 (1d8) cold plus 2 (1d4) fire damage, or 5 (1d10) cold plus 2 (1d4) fire damage.", "1d8 cold + 1d4 fire"),
        (
            "9 (2d8) acid damage—or 4 (1d8) acid damage if it has 9 hp or fewer—plus 3 (1d6) fire.",
            "2d8 acid + 1d6 fire",
        ),
        ("4 (1d8) cold damage plus 2 (1d4) fire damage if it charged.", "1d8 cold"),
        ("4 (1d8) cold damage plus 7 (2d6) radiant damage to undead.", "1d8 cold"),
        ("4 (1d8) cold damage. If it charged, the target takes an extra 7 (2d6) cold damage.", "1d8 cold"),
        ("4 (1d8) cold damage plus 2 (1d4) Strength damage.", "1d8 cold"),
        ("6 (1d8 + 2) plus 3 (1d6) fire damage.", "1d6 fire + 1d8+2"),
        ("4 (1d8) weapon damage.", "1d8"),
        ("4 (1d8) total damage.", "1d8"),
        ("4 (1d8) damage of the chosen kind.", "1d8"),
        ("4 (1d8) negative energy damage. Miss: 2 (1d4) cold damage.", "1d8 negative"),
        ("The target is restrained. Dealing 5 slashing damage to the ropes frees it.", "0 Restrained"),
        ("The target is grappled, and takes 7 (2d6) acid damage at the start of each turn.", "0 Grappled"),
        ("The target is knocked prone. The target takes 7 (2d6) force damage.", "2d6 force Prone"),
        ("4 (1d8) cold damage, and the target can't be frightened.", "1d8 cold"),
        ("4 (1d8) cold damage. On a critical hit, the target is blinded.", "1d8 cold"),
        ("4 (1d8) cold damage, and the ram is stunned.", "1d8 cold"),
        ("4 (1d8) cold damage. If the target is Small and the ram moved 20 feet, it falls prone.", "1d8 cold"),
        ("4 (1d8) cold damage (9 (2d8) while it is large) plus 3 (1d6) fire damage.", "1d8 cold + 1d6 fire"),
        ("4 (ld8) damage of a type of its choice: acid or cold.", "1d8 acid"),
        ("5 damage, and 3 ongoing acid damage", "5 Ongoing acid: 3 acid each turn, save ends"),
    ],
)
def test_the_damage_of_a_hit(text, damage):
    assert read(HIT + text) == f"+5 {damage}"


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (", taking 7 (2d6) fire damage on a failed save, or half as much on a successful one.", "half 2d6 fire"),
        (". On a failure, it takes 7 (2d6) fire damage. On a success, it takes half the damage.", "half 2d6 fire"),
        (". A creature takes 7 (2d6) fire damage, or half on a success.", "half 2d6 fire"),
        (
            ". On a failure, 2d6 fire and 1d6 cold. On a success, half the fire and cold damage.",
            "half 2d6 fire + 1d6 cold",
        ),
        (" or take 7 (2d6) fire damage. It can then fly half its speed.", "none 2d6 fire"),
        (" or take 7 (2d6) fire damage and have its speed halved.", "none 2d6 fire"),
        (" or take 7 (2d6) fire damage. Half cover does not help.", "none 2d6 fire"),
        (" or take 7 (2d6) fire damage, and it regains hit points equal to half the damage.", "none 2d6 fire"),
        (" or take 7 (2d6) fire damage and be knocked prone.", "none 2d6 fire Prone"),
        (" or be poisoned for 1 minute and take 3 (1d6) poison damage each turn.", "none 0 Poisoned: 10 rounds"),
        (" or frightened for 1 minute", "none 0 Frightened: 10 rounds"),
        (" or fall prone. If it fails by 5 or more, it takes 7 (2d6) cold damage.", "none 0 Prone"),
    ],
)
def test_what_a_save_means(text, result):
    assert read(SAVE + text) == f"DEX 13 {result}"


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("Melee Attack Roll: +9, reach 10 ft. 12 (2d6 + 5) Slashing damage.", "+9 2d6+5 slashing"),
        ("Melee Weapon Attack: +2 to hit (+4 to hit with a rune). Hit: 3 (1d6) cold damage.", "+2 1d6 cold"),
        ("Melee Weapon Attack: 1d20+4 to hit. Hit: 1d6+2 cold damage.", "+4 1d6+2 cold"),
        (
            "Wisdom Saving Throw: DC 15, one creature. Failure: 7 (2d6) Psychic damage. Success: Half damage.",
            "WIS 15 half 2d6 psychic",
        ),
        ("It deals 4d6 fire damage in a cone (DC 20 basic Reflex save). It waits 1d4 rounds.", "DEX 20 half 4d6 fire"),
        ("30-ft. line, 6d6 acid, Reflex DC 19 half", "DEX 19 half 6d6 acid"),
        ("All near it take 7 (2d6) cold and are slowed (DC 12 Con half not slowed).", "CON 12 half 2d6 cold"),
        ("+11 (deadly 1d10); Damage 2d8+4 (2d8+4) piercing plus Grab", "+11 2d8+4 piercing"),
        ("+9 Damage 1d6 (1d6) -2 piercing and 1 evil", "+9 1d6-2 piercing + 1 evil"),
        ("+6 (1d8+3/19-20/×3 plus poison)", "+6 1d8+3"),
        ("+7 vs. AC (1d3 nearby enemies): 10 acid damage", "+7 10 acid"),
        ("3d6 acid, DEX 12 half", "DEX 12 half 3d6 acid"),
        (
            "If it takes 15 damage or more, it must pass a DC 14 Con save or spit out the creature, which falls prone.",
            "",
        ),
        ("(d8, blast)", "1d8"),
        (
            HIT + "4 (1d8) cold damage, and it must pass a DC 11 Con save or take 7 (2d6) poison damage.",
            "+5 1d8 cold; CON 11 none 2d6 poison",
        ),
        (
            HIT + "4 (1d8) cold damage plus 7 (2d6) acid damage, or half with a successful DC 11 Con save.",
            "+5 1d8 cold; CON 11 half 2d6 acid",
        ),
        (HIT + "4 (1d8) cold damage. It is freed by a DC 11 Strength check, or 3 (1d6) fire damage.", "+5 1d8 cold"),
        (
            f"One of these. Hot Gust. {SAVE} or take 2d6 fire damage. Cold Gust. A DC 9 Con save or be stunned.",
            "DEX 13 none 2d6 fire; CON 9 none 0 Stunned",
        ),
        ("It casts spells (spell save DC 13, +5 to hit with spell attacks).", ""),
        (
            "Attaque d'arme : +4 pour toucher. Touché : 6 (1d8 + 2) dégâts tranchants plus 3 (1d6) dégâts de feu.",
            "+4 1d8+2 slashing + 1d6 fire",
        ),
        (
            "Un jet de sauvegarde de Force DD 12 ; elle subit 7 (2d6) dégâts d'acide, ou la moitié en cas de réussite.",
            "STR 12 half 2d6 acid",
        ),
        ("Nahkampf-Waffenangriff: +4 zum Treffen. Treffer: 6 (1W8 + 2) Stichschaden.", "+4 1d8+2 piercing"),
        (
            "Sie muss einen SG-13-Konstitutionsrettungswurf bestehen oder erleidet 7 (2W6) Giftschaden.",
            "CON 13 none 2d6 poison",
        ),
        ("Ataque con arma: +4 al ataque. Impacto: 6 (1d8 + 2) de daño cortante.", "+4 1d8+2 slashing"),
        (
            "Una tirada de salvación de Destreza CD 13; sufre 7 (2d6) de daño de fuego si falla, o la mitad del daño.",
            "DEX 13 half 2d6 fire",
        ),
    ],
)
def test_other_games_and_languages(text, result):
    assert read(text) == result


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Attacco: +4 al tiro per colpire. Colpito: 6 (1d8 + 2) danni taglienti.", "6 (1d8 + 2)"),
        (f"{SAVE}. On a failure, it takes 9 (2d8) cold damage. On a success, it takes 3 (1d6).", "On a success"),
        (HIT + "the target forgets its name.", "forgets its name"),
        ("Each creature near it takes 7 (2d6) fire damage.", "7 (2d6) fire damage"),
        (
            "It takes 7 (2d6) fire damage and must pass a DC 12 Strength saving throw or fall prone.",
            "whatever the save",
        ),
        ("A DC 12 Charisma saving throw or take 1d6 Strength damage.", "1d6 Strength damage"),
        (HIT + "4 (1d8) cold damage, which lets a friend add 3 (1d6) fire damage.", "3 (1d6) fire damage"),
    ],
)
def test_what_looks_like_damage_and_is_not_used_is_reported(text, words):
    [unread] = read_action(text).unread
    assert words in unread


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        (HIT + "7 (2d6) aether damage.", "“aether” is a new damage type"),
        (HIT + "7 (1d8 + the rune's level) cold damage.", "is read as 1d8"),
        (HIT + "2d6 + its level fire damage.", "is read as 2d6"),
        ("+16/+11 (1d8+9)", "first bonus"),
        ("(d8+d8)", "keeps the higher die"),
    ],
)
def test_a_doubtful_reading_is_a_guess(text, guess):
    [found] = read_action(text).guesses
    assert guess in found


def test_a_type_of_the_campaign_is_known():
    action = read_action("+3 (1d6 aether)", {"aether"})
    assert (action.attacks[0].damage, action.guesses) == ("1d6 aether", [])


@pytest.mark.parametrize(
    ("text", "attacks"),
    [
        ("2 claws +3 (1d6), bite +5 (1d8 plus grab, trip)", [(2, "claws"), (1, "bite")]),
        ("1 × spear (d8) or short bow (d6) or 1 howl", [(1, "spear"), (1, "short bow"), (1, "howl")]),
        ("+1 heavy mace +9/+4 (1d8+2)", [(1, "+1 heavy mace")]),
        ("sword or axe +4 (1d8)", [(1, "sword or axe")]),
        ("⬻ claw (reach 10 feet) +9, Damage 1d6 slashing and paralysis", [(1, "claw (reach 10 feet)")]),
        ("Melee Weapon Attack: +5 to hit. Hit: 1d6 cold damage.", []),
    ],
)
def test_a_list_of_attacks(text, attacks):
    assert [(each.times, each.name) for each in split_attack_list(text)] == attacks


def creature_with(*entries):
    return read_one("\n".join(("Imp", "AC 12", "HP 9", "Actions", *entries)), "5e")


def test_attacks_joined_by_and_are_one_action():
    claws, _ = read_one("Imp, 9 HP, ATK 2 claws +3 (1d4) and 1 bite +3 (1d6)").profile["attacks"]
    assert (claws["times"], claws["then"]) == (2, ["bite"])


def test_options_in_paragraphs_of_their_own_share_the_uses():
    imp = creature_with(
        "Gusts (Recharge 5–6). It uses one of the following gusts.",
        f"Hot Gust. {SAVE} or take 2d6 fire damage.",
        f"Cold Gust. {SAVE} or take 1d6 cold damage.",
        f"Strike. {HIT}3 (1d6) cold damage.",
    )
    assert imp.attacks == [
        "Gusts: Hot Gust DEX 13 none 2d6 fire",
        "Strike +5 1d6 cold",
        "Gusts: Cold Gust DEX 13 none 1d6 cold",
    ]
    assert [attack.get("recharge") for attack in imp.profile["attacks"]] == [5, None, 5]


def test_legendary_actions_and_reactions():
    imp = creature_with(
        f"Claw. {HIT}3 (1d6) cold damage.",
        "Reactions",
        "Duck. It adds 2 to its AC against an attack that would hit it.",
        "Legendary Actions",
        "It can take 2 legendary actions.",
        "Swipe (Costs 2 Actions). It makes one claw attack.",
    )
    swipe = imp.profile["attacks"][1]
    assert (swipe["name"], swipe["damage"], swipe["cost"]) == ("Swipe (legendary)", "1d6 cold", 2)
    assert (imp.profile["counters"][0]["maximum"], imp.traits["Duck (reaction)"]["trigger"]) == (2, "hit")


def test_an_attack_that_is_not_understood_is_kept_and_reported():
    imp = creature_with("Morso. Attacco: +4 al tiro per colpire. Colpito: 6 (1d8 + 2) danni.")
    assert (imp.attacks, list(imp.traits), imp.unread[0].startswith("The attack Morso")) == ([], ["Morso"], True)


def test_options_with_no_uses_to_share_have_their_own_names():
    imp = creature_with(
        f"Rays. It shoots one. Hot Ray. {SAVE} or take 2d6 fire damage. Cold Ray. {SAVE} or fall prone."
    )
    assert imp.attacks == ["Rays: Hot Ray DEX 13 none 2d6 fire", "Rays: Cold Ray DEX 13 none 0"]


def test_options_with_uses_a_day_spend_one_counter():
    imp = creature_with(
        "Gusts (3/Day). It uses one of the following gusts.",
        f"Hot Gust. {SAVE} or take 2d6 fire damage.",
        f"Cold Gust. {SAVE} or take 1d6 cold damage.",
    )
    assert [(each["name"], each["counter"], each.get("uses")) for each in imp.profile["attacks"]] == [
        ("Gusts: Hot Gust", "Gusts", None),
        ("Gusts: Cold Gust", "Gusts", None),
    ]
    assert [(each["name"], each["maximum"], each["resets"]) for each in imp.profile["counters"]] == [
        ("Gusts", 3, "long_rest")
    ]


@pytest.mark.parametrize("ending", ["the ice is destroyed or takes 8 fire damage", "it takes at least 5 fire damage"])
def test_damage_that_ends_an_effect_is_not_dealt(ending):
    [attack] = read_action(f"{SAVE} or be restrained until {ending}.").attacks
    assert (attack.damage, attack.ruleset_fields["condition"]) == ("0", "Restrained")


def test_a_choice_of_types_stays_as_text():
    assert "Arc" in creature_with(f"Arc. {HIT}7 (2d6) fire/cold/lightning damage.").traits


@pytest.mark.parametrize("mark", [".", ":", ")"])
def test_numbered_options(mark):
    text = (
        f"It shoots one ray: 1{mark} Hot Ray. {SAVE} or take 2d6 fire damage. 2{mark} Cold Ray. "
        f"{SAVE} or take 1d6 cold damage."
    )
    assert [(each.name, each.damage) for each in read_action(text).attacks][1:] == [("Cold Ray", "1d6 cold")]


def test_damage_to_an_ability_beside_other_damage_is_reported():
    assert read_action(f"{HIT}7 (2d6) cold damage plus 2 (1d4) Charisma damage.").unread == ["2 (1d4) Charisma damage"]


@pytest.mark.parametrize(
    ("text", "damage", "unread"),
    [
        (
            "It deals 4d6 cold damage plus 2d6 sonic damage to each enemy there (DC 33 basic Reflex save).",
            "4d6 cold + 2d6 sonic",
            [],
        ),
        ("+7 to hit. Hit. 1d6 cold damage plus 1d4 poison damage (natural toxins).", "1d6 cold + 1d4 poison", []),
        ("+7 vs. MD: 8 damage, and one ally deals +1d6 damage on its next hit", "8", ["1d6 damage"]),
    ],
)
def test_the_words_around_a_second_part(text, damage, unread):
    action = read_action(text)
    assert (action.attacks[0].damage, action.unread) == (damage, unread)


def test_a_type_may_follow_the_range_of_a_critical():
    assert read_action("+32 (20d6+30/19-20 bludgeoning)").attacks[0].damage == "20d6+30 bludgeoning"


def test_an_attack_that_runs_into_the_next_is_reported():
    text = "Melee Weapon Attack: +8 to hit, Hammer. Ranged Weapon Attack: +7 to hit. Hit: 1d6+4 bludgeoning damage."
    assert read_action(text).unread == ["Ranged Weapon Attack: +7 to hit"]
