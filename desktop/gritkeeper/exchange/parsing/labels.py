"""The labels that statblocks and tables use, in English, French, German and Spanish, and what each one means."""

from functools import lru_cache
from unicodedata import normalize

from gritkeeper.domain.ruleset.creature import DAMAGE_TRAITS
from gritkeeper.exchange.parsing.game_terms import ABILITY_WORDS, SAVE_WORDS
from gritkeeper.exchange.parsing.imported_creature import Section
from gritkeeper.exchange.parsing.text import lookup_key, word_set

UNMAPPED, SKIP = "stray", "skip"  # the field is kept in the notes, or is left out
CONDITION_IMMUNITIES = "Condition immunities"  # their label in the notes


@lru_cache(4096)
def label_key(label: str) -> str:
    """Return the label's lookup key, with no accents on Latin letters and with American spelling."""
    key = "".join(letter for letter in normalize("NFD", lookup_key(label)) if not "\u0300" <= letter <= "\u036f")
    return normalize("NFC", key).replace("armour", "armor")


def _words_for(ability: str, words: dict[str, str]) -> list[str]:
    return [label_key(word) for word, meant in words.items() if meant == ability]


# Each meaning has a name for the window, and the keys of the labels that stand for it, the likeliest first.
Meanings = dict[str, tuple[str, str]]
COMMON: Meanings = {
    "name": (
        "Name",
        "name displayname creaturename monstername npcname charactername creature monster npc character enemy nom "
        "nombre monstre "
        "monstruo kreatur criatura gegner",
    ),
    "side": ("Side", "side"),
    "role": ("Role", "role type creaturetype class sizetype typ tipo rolle rol"),
    "tags": ("Tags", "tags tag keywords etiquettes etiquetas schlagworte"),
    "initiative": (
        "Init. bonus",
        "initbonus initiativebonus initiativemodifier initmod initiative init ini iniciativa",
    ),
    "attack": (
        "Attack",
        "attack attacks attackname weapon weapons action actions atk att melee ranged noofattacks numberofattacks "
        "attaque attaques arme angriff angriffe waffe aktionen ataque ataques atq arma acciones",
    ),
    "damage": ("Damage", "damage dmg attackdamage damageattack damagedice degats schaden dano"),
    "damage_type": ("Damage type", "damagetype dmgtype typededegats schadensart tipodedano"),
    "trait": (
        "Trait",
        "trait traits special specials features specialabilities capacites merkmale eigenschaften rasgos atributos",
    ),
    "trait_text": ("Trait text", "traittext"),
    "notes": ("Notes", "notes note description desc comments comment remarques notizen beschreibung notas descripcion"),
    "ruleset": ("Ruleset", "ruleset"),
    "rolls_own": ("Rolls own dice", "rollsowndice"),
    "absent": ("Absent", "absent"),
    "state": ("As it was left", "asitwasleft"),
    "player": ("Played by", "playedby"),
    "level": ("Character's level", "characterslevel"),
    "balances": ("Character's balances", "charactersbalances"),
}
HEALTH_KEYS = (
    "maxhp hpmax maxhits maxhitpoints hits hp hitpoints health avghp averagehp life pv pointsdevie pdv tp "
    "trefferpunkte lp lebenspunkte pg puntosdegolpe puntosdevida"
)
_OTHER_ABILITY_KEYS = {"STR": "for sta fue", "DEX": "ges des", "CON": "kon", "WIS": "sag wei sab", "CHA": "car"}
ABILITY_KEYS = {
    ability: " ".join((ability.lower(), *_words_for(ability, ABILITY_WORDS), _OTHER_ABILITY_KEYS.get(ability, "")))
    for ability in dict.fromkeys(ABILITY_WORDS.values())
}
NEUTRAL: Meanings = {
    "health": ("Health", HEALTH_KEYS),
    "armor_class": ("AC", "aac ascendingac ac armorclass ca classedarmure rk rustungsklasse clasedearmadura"),
    "to_hit": ("To hit", "tohit attacktohit attackbonus atkbonus toucher bonusdattaque angriffsbonus bonodeataque"),
    "size": ("Size", "size taille grosse tamano"),
    "resist": (
        DAMAGE_TRAITS["resist"],
        "resists resist resistance resistances damageresistances damageresistance resistantto resistancesauxdegats "
        "resistanceauxdegats resistenzen schadensresistenzen resistencias resistenciaadano resistenciasaldano "
        "resistenciaaldano",
    ),
    "vulnerable": (
        DAMAGE_TRAITS["vulnerable"],
        "vulnerableto vulnerable vulnerabilities vulnerability damagevulnerabilities damagevulnerability weaknesses "
        "weakto "
        "weakness vulnerabilites vulnerabilitesauxdegats vulnerabiliteauxdegats anfalligkeiten schadensanfalligkeiten "
        "vulnerabilidades vulnerabilidadadano vulnerabilidadesaldano",
    ),
    "immune": (
        DAMAGE_TRAITS["immune"],
        "immuneto immune immunities immunity damageimmunities damageimmunity immunites immunitesauxdegats "
        "immuniteauxdegats immunitecontrelesdegats immunitaten schadensimmunitaten inmunidades inmunidadadano "
        "inmunidadesaldano inmunidadaldano",
    ),
    "condition_immunities": (
        CONDITION_IMMUNITIES,
        "conditionimmunities conditionimmunity immunetoconditions immunitesauxetats immunitecontreletat "
        "immunitecontrelesetats immunitesauxconditions zustandsimmunitaten inmunidadaestados inmunidadesaestados",
    ),
    "saves": ("Saves", "savingthrows saves sv jetsdesauvegarde jds rettungswurfe tiradasdesalvacion salvaciones"),
} | {ability: (ability, keys) for ability, keys in ABILITY_KEYS.items()}
# Where a game has a field of its own with one of these labels, the label means that field.
SECONDARY: Meanings = {
    "hit_dice": ("Hit dice", "hitpointsroll hitdice hd hitdie desdevie dv trefferwurfel tw dadosdegolpe dg"),
    "thac0": ("THAC0", "thac0 thaco gac0 taco"),
    "challenge": (
        "Challenge",
        "challengerating challenge cr monstercr dangerosite facteurdepuissance puissance fp herausforderungsgrad "
        "herausforderung hg desafio vd",
    ),
    "bonus_action": ("Bonus actions", "bonusactions bonusaction actionsbonus bonusaktionen accionesadicionales"),
    "reaction": ("Reactions", "reactions reaction triggeredactions reaktionen reacciones"),
    "legendary": (
        "Legendary actions",
        "legendaryactions legendaryaction actionslegendaires legendareaktionen accioneslegendarias",
    ),
    "mythic": ("Mythic actions", "mythicactions actionsmythiques"),
    "lair": ("Lair actions", "lairactions actionsdantre actionsderepaire hortaktionen accionesenguarida"),
} | {
    f"{ability} save": (
        f"{ability} save",
        " ".join([f"{key}save" for key in keys.split()] + _words_for(ability, SAVE_WORDS)),
    )
    for ability, keys in ABILITY_KEYS.items()
}
SECTIONS: dict[str, Section] = {"bonus_action": "bonus_action", "reaction": "reaction", "legendary": "legendary"}
SECTIONS |= {"mythic": "mythic", "lair": "lair"}
# These mean nothing in a fight here. A reader of text must know them all the same, to tell where a field starts.
NOTE_KEYS = word_set(
    "speed movement move mv spd senses languages language skills alignment al level lv lvl xp gear items equipment "
    "proficiencybonus pb perception passiveperception morale ml saveas noappearing na tt treasure treasuretype "
    "source habitat environment armor aura sr space reach baseatk bab cmb cmd feats sq specialattacks "
    "specialqualities defensiveabilities organization hardness dr temphp temporaryhp temporaryhitpoints currenthp "
    "baseattackgrapple spacereach fullattack act wil pd md difficulty vitesse sens langues competences "
    "alignement niveau px terrain bonusdemaitrise bewegungsrate geschwindigkeit sinne sprachen fertigkeiten gesinnung "
    "stufe ubungsbonus velocidad sentidos idiomas habilidades alineamiento nivel ts bonificadordecompetencia"
)

_BY_KEY = {
    key: (meaning, rank)
    for meaning, (_, keys) in reversed((COMMON | NEUTRAL | SECONDARY).items())
    for rank, key in reversed(list(enumerate(keys.split())))
}


def neutral_meaning(label: str) -> tuple[str, int]:
    """Return what the label means in any game, and its rank. Of two labels for one meaning, the lower rank wins."""
    return _BY_KEY.get(label_key(label), (UNMAPPED, 0))
