"""The types of a definition's fields: ids, formulas, dice, texts with formulas in them, and tables of damage types."""

import re
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, PlainValidator

from gritkeeper.definitions.expressions import Expression, ExpressionError, Values, parse_expression
from gritkeeper.domain.damage.hit import MAX_TYPES, TYPE_WORD_PATTERN, fold_case
from gritkeeper.domain.damage.roll_spec import parse_roll
from gritkeeper.domain.values import MAX_NUMBER, one_line

MAX_ID_LENGTH, MAX_SENTENCE_LENGTH = 60, 300

_BRACES = re.compile(r"\{([^{}]*)\}")
_TABLE_ENTRY = re.compile(rf"({TYPE_WORD_PATTERN})[ :=]*([0-9]{{1,7}})")


def _check_id(id_: str) -> str:
    if not re.fullmatch(r"[^\W\d_][\w-]*", id_):
        raise ValueError("must start with a letter, and have only letters, digits, _ and -")
    return id_


def _check_game_id(id_: str) -> str:
    if not re.fullmatch(r"\w[\w-]*", id_):
        raise ValueError("must have only letters, digits, - and _")
    return id_


Id = Annotated[str, Field(max_length=MAX_ID_LENGTH), AfterValidator(_check_id)]
GameId = Annotated[str, Field(max_length=MAX_ID_LENGTH), AfterValidator(_check_game_id)]
Sentence = Annotated[str, Field(max_length=MAX_SENTENCE_LENGTH), AfterValidator(one_line)]


def _to_expression(given: object) -> Expression:
    if isinstance(given, Expression):
        return given
    if isinstance(given, int) and abs(given) > MAX_NUMBER**3:
        raise ValueError("is too large")
    if not isinstance(given, str | int | float):
        raise ValueError("must be a formula or a whole number")
    try:
        return parse_expression(str(given))
    except ExpressionError as error:
        raise ValueError(f"cannot be read. {error}") from None


ExpressionField = Annotated[Expression, PlainValidator(_to_expression), PlainSerializer(lambda each: each.text)]


DiceText = Annotated[Sentence, AfterValidator(lambda text: parse_roll(text).notation)]
OptionalDice = Annotated[Sentence, AfterValidator(lambda text: text and parse_roll(text).notation)]


def expressions_in(template: str) -> list[Expression]:
    """Return the formulas that a text has in braces, as in "DC {dealt / 2}"."""
    return [_to_expression(text) for text in _BRACES.findall(template)]


def fill_in(template: str, values: Values) -> str:
    def result(braces: re.Match[str]) -> str:
        return str(max(-(MAX_NUMBER**3), min(MAX_NUMBER**3, parse_expression(braces[1]).whole(values))))

    return _BRACES.sub(result, template)


def _check_template(template: str) -> str:
    expressions_in(template)
    if re.search("[{}]", _BRACES.sub("", template)):
        raise ValueError("has a brace with no partner")
    return template


Template = Annotated[Sentence, AfterValidator(_check_template)]


@lru_cache(1024)
def parse_table(text: str) -> dict[str, int]:
    """Return the numbers of a text such as "fire 5, all 2", by type."""
    table = {}
    for entry in filter(None, map(str.strip, re.split("[,;]", text))):
        if not (match := _TABLE_ENTRY.fullmatch(entry)) or int(match[2]) > MAX_NUMBER:
            raise ValueError(f"has “{entry[:40]}”, which is not a type and a number, such as fire 5")
        if (type_ := fold_case(match[1])) in table:
            raise ValueError(f"has {type_} twice")
        table[type_] = int(match[2])
    return table


def _table_as_text(given: object) -> object:
    if isinstance(given, str):
        return given
    if not isinstance(given, dict):
        raise ValueError("must be a table with a number for each damage type")
    if not all(type(number) is int and re.fullmatch(TYPE_WORD_PATTERN, str(key)) for key, number in given.items()):
        raise ValueError("must give a whole number for each damage type")
    return ", ".join(f"{type_} {number}" for type_, number in given.items())


def _tidy_table(text: str) -> str:
    return ", ".join(f"{type_} {number}" for type_, number in parse_table(text).items())


# A table is kept as the text that a GM types, so that forms and spreadsheets need nothing more for it.
TableText = Annotated[
    str, Field(max_length=MAX_TYPES * 20), BeforeValidator(_table_as_text), AfterValidator(_tidy_table)
]
