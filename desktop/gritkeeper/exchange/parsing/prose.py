"""Attacks and resistances, out of the sentences in which d20 statblocks give them."""

import re
from collections.abc import Sequence

from gritkeeper.domain.damage.hit import TYPE_WORD, folded
from gritkeeper.domain.ruleset.creature import DAMAGE_TRAITS, Creature, NeutralAttack
from gritkeeper.exchange.parsing.numbers import is_blank

_PHYSICAL = {"bludgeoning", "piercing", "slashing"}
_ABILITY = r"\b(str|dex|con|int|wis|cha)[a-z]{0,9}"
_LONGEST = 5000  # of what is searched
_DICE = r"\d{1,4} ?d ?\d{1,4}(?: ?[-+] ?\d{1,6}(?: ?d\d{1,4})?){0,4}"
_DAMAGE = re.compile(
    rf"(?P<plus>(?:plus|and) )?(?:(?:\d{{1,6}} ?)?\( ?(?P<dice>{_DICE}) ?\)|\b(?P<bare>{_DICE}|\d{{1,6}}))"
    r" ?(?:(?:non)?magical )?(?:(?P<type>[a-z]{1,30}) (?:or [a-z]{1,30} )?)?damage\b(?P<maybe> if\b)?",
    re.IGNORECASE,
)
_TO_HIT = re.compile(r"([-+] ?\d{1,3}) to hit|attack roll: ?([-+]\d{1,3})", re.IGNORECASE)
_SAVE = re.compile(rf"DC (\d{{1,3}}) {_ABILITY} sav|{_ABILITY} saving throw: ?DC (\d{{1,3}})", re.IGNORECASE)
_NO_MORE_THAN_A_BLOW = re.compile(
    r"melee (weapon )?attack( roll)?: \S+( to hit)?, reach 5 ft\.(, one (target|creature)\.)? hit:(~| plus)+\.?",
    re.IGNORECASE,
)


def _plain(text: str) -> str:
    text = re.sub(r"`dice: ?([^`|]{1,60})[^`]{0,200}`", r"\1", text[:_LONGEST])  # Obsidian's Dice Roller
    return " ".join(re.sub("[*_]", "", text).replace("−", "-").replace("–", "-").split())


def damage_in(text: str) -> str:
    """The first that is named, with whatever the same sentence always adds to it."""
    text = _plain(text)
    if not (first := _DAMAGE.search(text)):
        return ""
    sentence = re.split(r"\. [A-Z]|saving throw", text[first.start() :], maxsplit=1)[0]
    parts = [
        f"{(found['dice'] or found['bare']).replace(' ', '')} {folded(found['type'] or '')}".strip()
        for found in _DAMAGE.finditer(sentence)
        if not found.start() or (found["plus"] and not found["maybe"])
    ]
    return " + ".join(dict.fromkeys(parts))


def assault_in(name: str, text: str) -> NeutralAttack | None:
    text = _plain(text)
    if hit := _TO_HIT.search(text):
        damage = damage_in(text[hit.end() :])
        return NeutralAttack(name, damage, int((hit[1] or hit[2]).replace(" ", ""))) if damage else None
    if (save := _SAVE.search(text)) and (damage := damage_in(text[save.end() :]) or damage_in(text)):
        ability, dc = (save[2] or save[3]).upper(), int(save[1] or save[4])
        return NeutralAttack(name, damage, save=ability, dc=dc, halves="half" in text.lower())
    return None


def add_action(creature: Creature, name: str, text: str, otherwise: NeutralAttack | None = None) -> None:
    """Its words stay as a trait, unless the attack says all that they do."""
    if assault := assault_in(name, text) or otherwise:
        creature.attacks.append(assault)
    marked = re.sub(" ?~", "~", _DAMAGE.sub("~", _plain(text)))
    if not assault or (text and (not _NO_MORE_THAN_A_BLOW.fullmatch(marked))):
        creature.traits.append((name, text))


def add_leanings(creature: Creature, leaning: str, written: Sequence[str]) -> None:
    """One that holds only sometimes, as against nonmagical weapons, is a note and no flat resistance."""
    # Some exports split a clause at its commas, and some give each clause whole.
    text = ("; " if any("," in each for each in written) else ", ").join(written)
    sometimes = [text] * (len(text) > _LONGEST)
    for clause in [] if sometimes else text.split(";"):
        pieces = [
            piece.strip(" .") for piece in clause.split(",") if not is_blank(piece) and piece.strip().lower() != "no"
        ]
        qualified = [piece for piece in pieces if not _types_in(piece)]
        words = set(re.findall("[a-z]+", " ".join(qualified).lower()))
        held = _PHYSICAL if words & {*_PHYSICAL, "nonmagical", "magical"} else set()
        ends_the_list = not held and any(piece.lower().startswith(("and ", "or ")) for piece in qualified)
        flat = [piece for piece in pieces if piece not in qualified and not held & set(_types_in(piece))]
        flat *= not ends_the_list
        creature.damage_traits.setdefault(leaning, []).extend(type_ for piece in flat for type_ in _types_in(piece))
        sometimes.append(", ".join(piece for piece in pieces if piece not in flat))
    creature.damage_traits[leaning] = list(dict.fromkeys(creature.damage_traits.get(leaning, ())))
    if noted := "; ".join(filter(None, sometimes)):
        creature.unmapped_fields[f"{DAMAGE_TRAITS[leaning]}, at times"] = noted


def _types_in(piece: str) -> list[str]:
    """None, if it says more than their names."""
    words = [word.strip() for word in re.split(r"\band\b|/|&", folded(piece).removesuffix(" damage")) if word.strip()]
    plain = all(
        re.fullmatch(TYPE_WORD, word) and not re.search("magical|^(all|any|yes)$", word) and 2 < len(word) <= 40
        for word in words
    )
    return words if plain else []
