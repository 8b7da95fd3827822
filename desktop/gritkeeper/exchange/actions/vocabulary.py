"""The words and phrases that the grammar knows, by kind. Each list has English, then French, German and Spanish."""

from gritkeeper.exchange.parsing.game_terms import ABILITY_WORDS, FOREIGN_TYPES, KNOWN_TYPES, SAVE_WORDS

Meaning = tuple[tuple[str, str], ...]  # the kind and value of each token that a phrase gives

_NATURAL_ROLLS = ", ".join(f"natural {roll}" for roll in range(1, 21))
_PHRASES = {
    "to_hit": "to hit, to-hit, to attack, vs ac, vs pd, vs md, vs the lowest, vs the lower, pour toucher, au toucher, "
    "zum treffen, auf treffer, al ataque, a impactar, para impactar, para golpear, al golpe",
    "attack": "attack, attack roll, attack bonus, atk, attaque, jet d'attaque, angriff, angriffswurf, ataque, "
    "tirada de ataque",
    "attacks": "attacks, attaques, angriffe, ataques",
    "melee": "melee, corps à corps, nahkampf, nahkampfangriffswurf, cuerpo a cuerpo",
    "ranged": "ranged, à distance, fernkampf, fernkampfangriff, fernkampfwaffenangriff, fernkampfangriffswurf, "
    "a distancia",
    "spell": "spell, spells, sort, sorts, zauberangriff, conjuro, conjuros",
    "hit": "hit, touché, touche, treffer, impacto, acierto",
    "miss": "miss, raté, fehlschlag",
    "damage": "damage, damages, dmg, dégâts, dégât, schaden, daño, daños",
    "of": "of, points of, point of, de, d', points de, punkte, puntos de, por",
    "extra": "extra, additional, more, bonus, weapon, nonmagical, nonlethal, supplémentaires, zusätzlich, adicional",
    "magical": "magical, magiques, magischen, mágico",
    "ongoing": "ongoing, persistent, splash",
    "plus": "plus, +, más, und zusätzlich",
    "and": "and, &, as well as, et, und, y",
    "or": "or, ou, oder, o",
    "takes": "take, takes, taking, suffer, suffers, subit, subir, subissent, "
    "subissant, erleidet, erleiden, recibe, recibir, recibirá, sufre, sufrir, sufrirá, sufriendo",
    "deals": "deal, deals, dealing, dealt, does, inflige, verursacht",
    "target": "target, it, creature, they, cible, ziel, objetivo",
    "if": "if, when, whenever, while, until, unless, against, vs, versus, instead, except, after, on a critical, "
    f"on a crit, on a natural, natural even, natural odd, natural roll, {_NATURAL_ROLLS}, "
    "si, s'il, lorsque, quand, tant, wenn, falls, solange, cuando, mientras",
    "same": "same, full",
    "others": "les autres, the others, the rest",
    "can": "can, may, by dealing, peut, kann, puede",
    "each": "each, every, per, chaque, jede, jeder, cada",
    "later": "at start, at end, /round, at the start, at the beginning, at the end, each turn, each round, "
    "every turn, every round, per round, per turn, for every, for each, au début, à la fin, zu beginn, am ende, "
    "al principio, al comienzo, al final",
    "to": "to",
    "by": "by",
    "dc": "dc, dd, sg, cd",
    "save": "save, saves, saving throw, saving throws, saving, jet de sauvegarde, jds, rettungswurf, "
    "tirada de salvación, salvación",
    "check": "check, checks, test, contest",
    "basic": "basic",
    "failure": "failure, fail, fails, failed, failing, échec, raté son, ratent, ratée, échouent, échoue, "
    "misserfolg, misslungenen, misslingt, scheitert, fallo, falla, fallan, fallida",
    "success": "success, successful, succeeds, successfully, saved, réussite, réussissent, réussit, erfolg, "
    "erfolgreichen, gelingt, éxito, supera, superan",
    "half": "half, half that, halve, halves, moitié, hälfte, halb, halben, mitad",
    "as_much": "half as much",
    "halved": "halved, halbiert",
    "equal": "equal to, regains, regain, heals",
    "unit": "round, rounds, turn, turns, minute, minutes, hour, hours, day, days, feet, ft, foot, hit point, "
    "hit points, hp, temporary, speed, movement, cover, years, points de vie, trefferpunkte, puntos de golpe",
    "area": "cone, radius, emanation, foot line, ft line, feet line, foot-long, foot cube, foot burst, cône, rayon, "
    "kegel, linie, cono, línea",
    "open": "(, [",
    "close": "), ]",
    "colon": ":, —",
    "semicolon": ";",
    "slash": "/",
}


def _meanings() -> dict[str, Meaning]:
    meanings: dict[str, Meaning] = {",": (("comma", ""),)}
    meanings |= {phrase: ((kind, ""),) for kind, phrases in _PHRASES.items() for phrase in phrases.split(", ")}
    for word, ability in (ABILITY_WORDS | SAVE_WORDS).items():
        meanings[word] = (("ability" if word in ABILITY_WORDS else "save_name", ability),)
        for joined in (f"{word}rettungswurf", f"{word}srettungswurf"):  # German joins its nouns
            meanings[joined] = (("ability", ability), ("save", ""))
    for word, type_ in ({type_: type_ for type_ in KNOWN_TYPES} | FOREIGN_TYPES).items():
        meanings[word] = (("type", type_),)
        meanings[f"{word}schaden"] = (("type", type_), ("damage", ""))
    # "Force" is a damage type, and in French an ability too.
    meanings["sauvegarde de force"] = meanings["jet de sauvegarde de force"] = (("save", ""), ("ability", "STR"))
    return meanings


MEANINGS = _meanings()
KINDS = (*_PHRASES, "comma", "ability", "save_name", "type", "dice", "bonus", "number", "stop", "capital", "word")
