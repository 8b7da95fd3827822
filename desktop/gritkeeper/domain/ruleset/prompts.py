"""What a hit needs from the table before it can resolve: choices, and rolls declared as data."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from pydantic import JsonValue

from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.values import MAX_NUMBER, Inputs


class IncomingHit(NamedTuple):
    """A hit on its way to one target, as that target's ruleset sees it when it makes its plan."""

    hit: Hit | None  # None until the player calls the total
    inputs: Inputs  # the tray's marks, and the answers so far
    attack: Attack | None = None  # None for a bare amount
    attacker: Target[Any, Any] | None = None  # the attacker; None is the environment
    as_attack: bool = False  # the GM marked a bare amount as an attack
    weapons: tuple[Attack, ...] = ()  # the attacks that a bare amount may have come from
    direct: bool = False  # the GM marked it as plain damage, with no roll to hit or to defend

    @property
    def weapon(self) -> Attack | None:
        return self.weapons[0] if self.weapons else None

    @property
    def is_attack(self) -> bool:
        """Whether it is a statblock's attack, or an amount that the GM marked as one."""
        return not self.direct and (self.as_attack or self.attack is not None)

    @property
    def from_combatant(self) -> bool:
        """Whether a combatant deals it. A hit that is marked Direct counts as the environment's."""
        return not self.direct and self.attacker is not None

    @property
    def from_enemy(self) -> bool:
        return not self.direct and self.attacker is not None and self.attacker.side.is_enemy


class RollSpec(NamedTuple):
    """The sum of the dice and the bonus; or, with `success`, how many dice show that or more."""

    dice: int
    sides: int
    bonus: int = 0
    success: int | None = None

    def __str__(self) -> str:
        return f"{self.dice}d{self.sides}" + f"{self.bonus:+}" * bool(self.bonus)


class PromptField(NamedTuple):
    """One thing to fill in."""

    path: tuple[str, ...]  # where it goes in the inputs
    label: str
    kind: Literal["number", "choice", "tick", "condition"] = "number"
    start: JsonValue = None
    empty: str = ""  # what leaving it empty means; without this it is needed
    minimum: int = -MAX_NUMBER
    maximum: int = MAX_NUMBER
    choices: Mapping[str, JsonValue] = {}  # by label
    roll: RollSpec | None = None
    rolled_by: Literal["attacker", "target"] = "attacker"
    is_theirs: bool = False  # the target's own choice, so that a player is given the chance to make it
    is_implied: bool = False  # left out, it means its start, so it is stored only if the GM changes it
    shared: bool = False  # asked once for all targets
    idle: bool = False  # does not apply, given the other answers so far
    pass_or_fail: bool = False  # all that comes of its roll is whether the hit lands, so a forecast need try only two


class Answer(NamedTuple):
    inputs: Inputs
    note: str = ""  # shown where the result cannot be known yet
    allowed: bool = True
    is_default: bool = False  # ready for Enter
    chance: int = 0  # against the other answers', where dice that the app does not know decide


class Plan(NamedTuple):
    """What a hit becomes on one target. It has answers to choose from first, or blanks to fill, or neither."""

    action: str = "damage"
    inputs: Inputs = {}  # what the attack itself supplies
    question: str = ""
    answers: Mapping[str, Answer] = {}  # by label
    fields: tuple[PromptField, ...] = ()  # the same ones whatever is filled in, but for `idle`
    note: str = ""  # to read aloud
    inflicts: bool = True  # false where the ruleset applies the attack's condition itself
    is_area: bool = False  # it takes in the whole of a group
    explosions: str = ""  # the input that is told how often the attack's dice exploded
    skipped: str = ""  # a defence that the hit does not meet, for the preview to name where the receipt does not
    guess: str = ""  # what the GM has had to guess for its odds to be known

    @property
    def needs_nothing(self) -> bool:
        """It has a result as it stands, though the GM may still be offered a choice."""
        return not self.answers and all(blank.empty or blank.idle for blank in self.fields)
