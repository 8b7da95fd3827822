"""The parts of a game's definition, with the keys of its file. `checking.py` checks how the parts fit together.

`resources/manual/game-files.md` says what each key means.
"""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, JsonValue, StrictInt

from gritkeeper.definitions.expressions import parse_expression
from gritkeeper.definitions.field_types import DiceText, ExpressionField, GameId, Id, Sentence, Template
from gritkeeper.domain.damage.hit import DamageTypes
from gritkeeper.domain.damage.notation import FormulaText
from gritkeeper.domain.ruleset.conditions import ConditionKind
from gritkeeper.domain.values import Flag, Label, Layer, Name, Positive, Signed, Value

FILE_FORMAT = 1
MAX_STATS, MAX_LAYERS, MAX_RULES = 40, 20, 40
MAX_INPUTS, MAX_BANDS, MAX_CONDITIONS = 40, 100, 100
MAX_ENTRIES = 20  # of each of the other lists and tables
CRITICAL = "critical"  # if a game has a switch input with this id, a critical hit sets it

StatKind = Literal["number", "switch", "types", "table", "pool", "die"]
LayerKind = Literal["scale", "reduce", "add", "convert", "pool", "temp"]
RefillTime = Literal["turn", "round", "fight", "rest", "long_rest"]
RuleTime = Literal["hit", "heal", "turn_start", "turn_end", "rest", "fight_end"]
WearTime = Literal["reached", "absorbed", "met", "exceeded"]
# What a stat stands for in other games and in the files of other tools. An ability alone is its score.
Meaning = Literal[
    "armor_class", "resist", "vulnerable", "immune", "condition_immune",
    "STR", "DEX", "CON", "INT", "WIS", "CHA",
    "STR modifier", "DEX modifier", "CON modifier", "INT modifier", "WIS modifier", "CHA modifier",
    "STR save", "DEX save", "CON save", "INT save", "WIS save", "CHA save",
]  # fmt: skip

_FEW = Field(max_length=MAX_ENTRIES)


def _as_list(given: Any) -> Any:
    return [given] if isinstance(given, str | dict) else given


class Stat(Value):
    label: Label = ""  # by default, the id
    kind: StatKind = "number"
    default: JsonValue = None
    help: Sentence = ""
    column: Layer | None = None
    secret: Flag | None = None  # by default the players see an enemy's pools, and not its numbers
    means: Meaning | None = None
    formerly: Annotated[tuple[Name, ...], _FEW] = ()  # earlier labels, which the text of a modifier may still use
    # The rest are for pools.
    max: ExpressionField | None = None
    floor: ExpressionField = parse_expression("0")
    start: Literal["full", "empty"] = "full"
    refill: RefillTime | None = None
    refill_by: ExpressionField | None = None
    boxes: Flag = False
    shows_taken: Flag = False  # it is shown as its maximum less what it holds; formulas still see what it holds
    at_zero: Sentence = ""  # a condition that is given as the pool runs out, and ends once it is above 0 again
    shown_if: ExpressionField | None = None  # while this is false, the inspector hides a counter that is at its start

    @property
    def is_pool(self) -> bool:
        return self.kind == "pool"


class Input(Value):
    """Something that the GM says about one hit, or about one rest."""

    label: Label = ""
    kind: Literal["number", "switch", "choice", "die"] = "number"
    help: Sentence = ""
    choices: Annotated[dict[Name, Signed], _FEW] = {}  # the number that each stands for, by its label
    dice: DiceText | None = None
    asked: Literal["attacker", "target"] | None = None  # whom the prompt asks at each hit
    when: ExpressionField | None = None  # it is asked for only while this is true
    default: JsonValue = None  # what the prompt starts with, and what a forecast answers

    @property
    def is_asked(self) -> bool:
        """Whether a prompt asks for it at each hit. Any other input is a mark in the tray."""
        return bool(self.asked or self.when or self.default or self.kind in ("choice", "die"))

    @property
    def default_number(self) -> int:
        if isinstance(self.default, str):
            return self.choices[self.default]
        return int(self.default) if isinstance(self.default, int) else next(iter(self.choices.values()), 0)


class Wear(Value):
    pool: Id
    when: WearTime = "reached"
    by: ExpressionField = parse_expression("1")


class Reach(Value):
    """A condition for a hit that comes to a layer with this much damage or more."""

    at: ExpressionField
    give: Sentence
    again: Flag = False  # for one who already has the condition, such a hit leaves the layer as 1 at least


class DamageLayer(Value):
    kind: LayerKind
    label: Label = ""
    text: Sentence = ""  # here, in a rule and in a check: what the reference prints, in place of our own wording
    when: ExpressionField | None = None
    as_name: Annotated[Id | None, Field(alias="as")] = None
    by: ExpressionField | None = None
    types: Id | None = None
    round: Literal["down", "up"] = "down"
    table: Id | None = None
    wear: Wear | None = None
    to: ExpressionField | None = None
    bands: Annotated[tuple[ExpressionField, ...], Field(max_length=MAX_BANDS)] | None = None
    pool: Id | None = None
    lives: Id | None = None
    reach: Reach | None = None

    @property
    def is_threshold(self) -> bool:
        """Whether it makes a hit 0 by how much damage that has, and lets any other pass by."""
        is_zero = self.kind == "scale" and not self.types and self.by is not None and self.by.text == "0"
        return is_zero and self.when is not None and "damage" in self.when.names


class Change(Value):
    """What a rule does, or what passing or failing a check does."""

    label: Label = ""
    only_if: Annotated[ExpressionField | None, Field(alias="if")] = None
    set: Annotated[dict[Id, ExpressionField], Field(max_length=MAX_STATS)] = {}
    give: Annotated[tuple[Sentence, ...], _FEW, BeforeValidator(_as_list)] = ()
    clear: Annotated[tuple[Name, ...], _FEW, BeforeValidator(_as_list)] = ()
    remind: Template = ""
    ends_concentration: Flag = False


class Rule(Change):
    on: RuleTime
    text: Sentence = ""
    check: Id | None = None


Changes = Annotated[tuple[Change, ...], _FEW, BeforeValidator(_as_list)]


class Rolled(Value):
    """What a check, the roll to hit and the saves all say of their dice."""

    dice: DiceText = "1d20"
    wild_die: Id | None = None  # a stat whose dice are rolled as well, to keep the higher result


class GameCheck(Rolled):
    """A roll that a rule calls for, such as a death save."""

    label: Label = ""
    text: Sentence = ""
    stat: Id | None = None  # a stat whose dice are rolled in place of `dice`
    bonus: ExpressionField = parse_expression("0")
    against: ExpressionField
    under: Flag = False  # it passes on `against` or less, and not on that or more
    when: ExpressionField | None = None  # it can be made only while this is true
    concentration: Flag = False  # only one who is concentrating makes it, and a failure ends that
    on_pass: Annotated[Changes, Field(alias="pass")] = ()
    on_fail: Annotated[Changes, Field(alias="fail")] = ()


class RollToHit(Rolled):
    stat: Id | None = None  # a stat of the attacker, whose dice are rolled in place of `dice`
    own_dice: Flag = False  # an attack may give dice, which are rolled in place of either
    against: ExpressionField
    under: Flag = False  # the dice must not exceed the attack's own number, less `against`
    critical_up_to: Positive | None = None  # with `under`, these two take the place of the next two
    miss_from: Positive | None = None
    critical_from: Positive | None = None  # dice that show this or more always hit, and are a critical hit
    miss_up_to: Positive | None = None  # dice that show this or less always miss
    critical_if: ExpressionField | None = None  # any hit is a critical one while this is true
    critical_doubles_dice: Flag = False
    advantage: Flag = False  # the die may be rolled twice, to keep the better or the worse
    advantage_if: ExpressionField | None = None
    disadvantage_if: ExpressionField | None = None


class Saves(Rolled):
    stats: Annotated[tuple[Id, ...], Field(min_length=1, max_length=MAX_ENTRIES)]
    fail_if: Annotated[dict[Id, ExpressionField], _FEW] = {}  # by stat: that save fails while this is true


class RestKind(Value):
    label: Label = ""
    long: Flag = True
    when: ExpressionField | None = None  # one for whom this is false cannot take the rest
    inputs: Annotated[dict[Id, Input], _FEW] = {}


class Game(Value):
    format: StrictInt = FILE_FORMAT
    id: GameId
    name: Label = ""
    formerly: Annotated[tuple[Name, ...], _FEW] = ()  # earlier names, which a spreadsheet may still use
    description: Sentence = ""
    health: Id
    down: ExpressionField | None = None
    dead: ExpressionField | None = None
    cannot_attack: ExpressionField | None = None
    ticks_when_down: Flag = False
    initiative: FormulaText | None = None
    damage_types: DamageTypes = ()
    stats: Annotated[dict[Id, Stat], Field(max_length=MAX_STATS)]
    inputs: Annotated[dict[Id, Input], Field(max_length=MAX_INPUTS)] = {}
    states: Annotated[dict[Name, ExpressionField], _FEW] = {}  # words for the table, each shown while it is true
    attack: RollToHit | None = None
    saves: Saves | None = None
    layers: Annotated[tuple[DamageLayer, ...], Field(max_length=MAX_LAYERS)] = ()
    rules: Annotated[tuple[Rule, ...], Field(max_length=MAX_RULES)] = ()
    checks: Annotated[dict[Id, GameCheck], _FEW] = {}
    rests: Annotated[dict[Id, RestKind], _FEW] = {}
    conditions: Annotated[tuple[ConditionKind, ...], Field(max_length=MAX_CONDITIONS)] | None = None

    @property
    def title(self) -> str:
        return self.name or self.id

    @property
    def pools(self) -> dict[str, Stat]:
        return {id_: stat for id_, stat in self.stats.items() if stat.is_pool}

    def stat_label(self, id_: str) -> str:
        return label_of(id_, self.stats[id_])

    def stat_meaning(self, meaning: str) -> str | None:
        """Return the id of the stat with this meaning. A list of types with the id `resist`, say, needs no `means`."""
        by_id = meaning in ("resist", "vulnerable", "immune")
        for id_, stat in self.stats.items():
            if stat.means == meaning or (by_id and id_ == meaning and stat.kind == "types" and not stat.means):
                return id_
        return None

    def to_json(self) -> dict[str, Any]:
        """Return the definition with the keys of its file, and without those that have their defaults."""
        return {"format": self.format} | self.model_dump(mode="json", exclude_defaults=True)


def label_of(id_: str, part: Stat | Input | GameCheck | RestKind) -> str:
    return part.label or id_[:1].upper() + id_[1:].replace("_", " ")
