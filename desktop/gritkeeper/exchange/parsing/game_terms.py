"""The names of abilities, damage types and conditions, in English, French, German and Spanish."""

from gritkeeper.domain.damage.notation import RESERVED_WORDS
from gritkeeper.domain.ruleset.campaign_rules import TYPE_PRESETS
from gritkeeper.exchange.parsing.text import word_set


def _by_synonym(synonyms: dict[str, str]) -> dict[str, str]:
    return {word: term for term, words in synonyms.items() for word in words.split()}


ABILITY_WORDS = _by_synonym(
    {
        "STR": "strength str force stärke fuerza",
        "DEX": "dexterity dex dextérité geschicklichkeit destreza",
        "CON": "constitution con konstitution constitución",
        "INT": "intelligence int intelligenz inteligencia",
        "WIS": "wisdom wis sagesse weisheit sabiduría",
        "CHA": "charisma cha charisme carisma",
    }
)
# Games with three saves, such as Pathfinder, base each on an ability.
SAVE_WORDS = _by_synonym(
    {
        "CON": "fortitude fort vigueur zähigkeit fortaleza",
        "DEX": "reflex ref réflexes reflejos",
        "WIS": "will volonté willen voluntad",
    }
)
PHYSICAL_TYPES = {"bludgeoning", "piercing", "slashing"}
PRESET_TYPES_PATTERN = "|".join(type_ for preset in TYPE_PRESETS.values() for type_ in preset)  # `acid|cold|...`
KNOWN_TYPES = {type_ for preset in TYPE_PRESETS.values() for type_ in preset} | word_set(
    "thunder electricity electric shock ice frost heat water air earth holy unholy divine arcane magic shadow "
    "positive negative vitality void spirit mental good evil lawful chaotic bleed precision blunt crushing "
    "penetrating ballistic laser energy explosive toxic"
)
FOREIGN_TYPES = _by_synonym(
    {
        "bludgeoning": "contondant contondants wucht contundente contundentes",
        "piercing": "perforant perforants perçant perçants stich perforante perforantes",
        "slashing": "tranchant tranchants hieb cortante cortantes",
        "fire": "feu feuer fuego",
        "cold": "froid kälte frío",
        "lightning": "foudre blitz relámpago rayo",
        "acid": "acide säure ácido",
        "force": "energie",
        "psychic": "psychique psychiques psychisch psychischer psychischen psíquico",
        "necrotic": "nécrotique nécrotiques nekrotisch nekrotischer nekrotischen necrótico",
        "radiant": "radiants gleißend gleißender gleißenden radiante",
        "poison": "gift veneno",
        "thunder": "tonnerre schall trueno",
    }
)
INFLICTED_CONDITIONS = word_set(
    "blinded charmed deafened frightened grappled incapacitated paralyzed petrified poisoned prone restrained stunned "
    "unconscious"
)
CONDITIONS = {
    *INFLICTED_CONDITIONS,
    *[
        "exhaustion",
        "exhausted",
        "fatigue",
        "fatigued",
        "invisible",
        "paralysed",
        "paralysis",
        "petrification",
        "sleep",
        "asleep",
        "charm",
    ],
    *[
        "fear",
        "confused",
        "confusion",
        "dazed",
        "dazzled",
        "diseased",
        "disease",
        "doomed",
        "drained",
        "enfeebled",
        "sickened",
        "slowed",
        "stun",
    ],
    *[
        "stupefied",
        "grabbed",
        "immobilized",
        "clumsy",
        "controlled",
        "fascinated",
        "cursed",
        "curse",
        "surprised",
        "bloodied",
    ],
}
# Words that stand where a damage type may, and are none.
_STRAY_WORDS = word_set(
    "a additional all also an and any as at average base bonus but by combined critical crit direct double each equal "
    "extra flat for from full further half hit hits in initial is its less max maximum melee min minimum more no none "
    "normal of on only or other per plus random ranged reach regular same see spell special spells standard text that "
    "the this to total type types typed untyped varies versatile weapon weapons when with yes attack attacks bite "
    "claw claws sting tail gore slam falling ongoing persistent nonlethal lethal splash temporary above below "
    "ability puntos points"
)
_NO_TYPES = {*_STRAY_WORDS, *RESERVED_WORDS, *CONDITIONS, *ABILITY_WORDS}


def could_be_a_type(word: str) -> bool:
    return word in KNOWN_TYPES or (len(word) > 2 and word not in _NO_TYPES)


def english_type(word: str) -> str:
    """Return the type that a word of another language names, or ""."""
    return FOREIGN_TYPES.get(word.removesuffix("schaden"), "")
