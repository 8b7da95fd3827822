"""Reads lists of resistances, vulnerabilities and immunities. One that holds only at times becomes a note."""

import re
from collections.abc import Sequence

from gritkeeper.domain.damage.hit import ALL_TYPES, NONMAGICAL_PREFIX, TYPE_WORD_PATTERN, fold_case
from gritkeeper.domain.ruleset.creature import DAMAGE_TRAITS, Creature
from gritkeeper.exchange.parsing.game_terms import CONDITIONS, FOREIGN_TYPES, PHYSICAL_TYPES, could_be_a_type
from gritkeeper.exchange.parsing.labels import CONDITION_IMMUNITIES
from gritkeeper.exchange.parsing.markup import readable_text, without_emphasis
from gritkeeper.exchange.parsing.text import is_blank, quoted

_MAX_LENGTH = 5000  # of the text that is searched
_PHYSICAL_WORDS = {*PHYSICAL_TYPES, *(word for word, type_ in FOREIGN_TYPES.items() if type_ in PHYSICAL_TYPES)}
_PERCENT = re.compile(
    r"(?P<gap>^|[,;] ?)(?:(?P<before>\d{1,3}) ?% (?:to )?)?(?P<type>[^\W\d]+)(?(before)"
    r"| \(?(?P<after>\d{1,3}) ?%\)?)(?=[,;]|$)"
)
_AND = r"\b(?:and|et|und|y)\b|/|&"
# An entry of a list as a defined game writes it: `all`, `nonmagical-fire`.
_QUALIFIED_WORD = re.compile(rf"(?i)(?:^|(?<=[,;])) ?({ALL_TYPES}|{NONMAGICAL_PREFIX}[^\W\d_]{{1,30}})(?=[,;]|$)")
_NONMAGICAL = re.compile(r"(?:from |by )?non-?magical(?: (?:weapons?|attacks?|damage|weapon attacks))?")


def add_damage_traits(creature: Creature, trait: str, entries: Sequence[str]) -> None:
    """Add the types under a key of DAMAGE_TRAITS. A conditional one (`from nonmagical weapons`) goes to the notes."""
    # Some exports split a clause at its commas, and some give each clause whole.
    text = ("; " if any("," in entry for entry in entries) else ", ").join(entries)
    if len(text) > _MAX_LENGTH:
        creature.unmapped_fields[f"{DAMAGE_TRAITS[trait]}, at times"] = text
        return
    text = without_emphasis(readable_text(text))
    text = _without_amounts(creature, trait, text.rstrip(". "))
    if trait == "immune":  # some games list conditions among the damage types
        text = _without_conditions(creature, text)
    own_words = _QUALIFIED_WORD.findall(text)
    clauses = [_split_clause(clause) for clause in _QUALIFIED_WORD.sub("", text).split(";")]
    new_types = [type_ for types, _ in clauses for type_ in types]
    creature.damage_traits[trait] = list(dict.fromkeys((*creature.damage_traits.get(trait, ()), *new_types)))
    conditional = [text for _, text in clauses if text]
    if conditional or own_words:
        label = f"{DAMAGE_TRAITS[trait]}, at times"
        creature.unmapped_fields[label] = "; ".join((*conditional, *own_words))
        read = [_nonmagical_types(clause) for clause in conditional]
        if words := [*(NONMAGICAL_PREFIX + type_ for types, _ in read for type_ in types), *map(fold_case, own_words)]:
            creature.qualified_traits[trait] = list(dict.fromkeys(words))
        if all(is_whole for _, is_whole in read):
            creature.qualified_notes.append(label)


def _without_amounts(creature: Creature, trait: str, text: str) -> str:
    """Take the percentage off `fire 25%`. A flat amount, as in `fire 5`, is no halving, and so stays a note."""
    if not re.search(r"\d", text):
        return text
    label = DAMAGE_TRAITS[trait]

    def take(match: re.Match[str]) -> str:
        type_, percent = fold_case(match["type"]), int(match["after"] or match["before"])
        creature.damage_percents[trait, type_] = percent
        return f"{match['gap']}{type_}"

    plain = _PERCENT.sub(take, text)
    if plain != text:
        creature.add_unmapped_field(f"{label}, as given", text)
    if amount := re.search(r"[^,;]*\d[^,;]*", plain):
        creature.guesses.append(f"{label.lower()} {quoted(amount[0])} is only a note")
    return plain


def _without_conditions(creature: Creature, text: str) -> str:
    clauses = []
    for clause in text.split(";"):
        items = re.split(r",|(?<=\w) and (?=\w+$)" if len(clause.split()) == 3 else ",", clause)
        conditions = [item for item in items if item.partition("(")[0].strip(" .").lower() in CONDITIONS]
        add_condition_immunities(creature, ",".join(conditions))
        clauses.append(",".join(item for item in items if item not in conditions))
    return ";".join(clauses)


def _nonmagical_types(clause: str) -> tuple[list[str], bool]:
    """Return the types in `piercing and slashing from nonmagical attacks`, and whether the clause says only that."""
    clause = clause.lower()
    if not _NONMAGICAL.search(clause) or re.search(r"\(|\b(?:while|when|in)\b", clause):  # `(from a spell)`
        return [], False
    words = re.findall("[a-z]+", _NONMAGICAL.sub("", clause))
    types = [word for word in words if word in PHYSICAL_TYPES]
    return types, bool(types) and set(words) <= {*types, "and", "or", "damage"}


def add_condition_immunities(creature: Creature, text: str) -> None:
    """Add the conditions of a list such as `charmed, poisoned`. An entry that says more goes to the notes."""
    for entry in (entry.strip(" .") for entry in re.split(r"[,;]| and (?![^(]*\))", readable_text(text[:_MAX_LENGTH]))):
        if re.fullmatch(TYPE_WORD_PATTERN, entry) and not is_blank(entry) and len(entry) <= 40:
            creature.condition_immunities += [] if entry in creature.condition_immunities[:100] else [entry]
        elif not is_blank(entry):
            creature.add_unmapped_field(CONDITION_IMMUNITIES, entry)
    if len(text) > _MAX_LENGTH:
        creature.add_unmapped_field(CONDITION_IMMUNITIES, text[_MAX_LENGTH:])


def _split_clause(clause: str) -> tuple[list[str], str]:
    """Return the damage types for which the clause always holds, and the text of the rest."""
    items = [item.strip(" .") for item in clause.split(",") if not is_blank(item) and item.strip().lower() != "no"]
    conditions = [item for item in items if not _types_in(item)]
    always = [item for item in items if item not in conditions]
    if set(re.findall("[a-z]+", " ".join(conditions).lower())) & {*_PHYSICAL_WORDS, "nonmagical", "magical"}:
        # In `fire, piercing, and slashing from nonmagical weapons`, the condition covers only the physical types.
        always = [item for item in always if _PHYSICAL_WORDS.isdisjoint(_types_in(item))]
    elif any(item.lower().startswith(("and ", "or ")) for item in conditions):
        always = []  # in `cold, fire, and acid while under water`, it covers the whole list
    types = [type_ for item in always for type_ in _types_in(item)]
    return types, ", ".join(item for item in items if item not in always)


def _types_in(item: str) -> list[str]:
    """Return the types in `fire and cold damage` or `fire/cold`, or an empty list if the text says anything more."""
    words = [word.strip() for word in re.split(_AND, fold_case(item).removesuffix(" damage")) if word.strip()]
    all_are_types = all(
        re.fullmatch(TYPE_WORD_PATTERN, word) and "magical" not in word and could_be_a_type(word) and len(word) <= 40
        for word in words
    )
    return words if all_are_types else []
