"""The argument and the result of `Ruleset.plan`, which says what the GM must choose or roll before a hit lands."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from pydantic import JsonValue

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.damage.roll_spec import RollSpec
from gritkeeper.domain.effects.modifiers import TO_HIT
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.values import MAX_NUMBER, Inputs


class IncomingHit(NamedTuple):
    """A hit on its way to one target, as that target's ruleset sees it when it makes its plan."""

    hit: Hit | None  # after any halving; None until the player calls the total, and always in a forecast
    inputs: Inputs  # the tray's marks, and the answers so far
    attack: Attack | None = None  # None for an amount that the GM typed or dragged without an attack
    attacker: AnyTarget | None = None  # None is the environment
    as_attack: bool = False  # the GM marked such an amount as an attack
    weapons: tuple[Attack, ...] = ()  # the attacks that such an amount may have come from
    direct: bool = False  # the GM marked it as plain damage, with no roll to hit or to defend

    @property
    def weapon(self) -> Attack | None:
        return self.weapons[0] if self.weapons else None

    @property
    def pierce(self) -> int:
        """The pierce that the GM has marked, or else the attack's own."""
        marked = self.inputs.get("pierce")
        return marked if isinstance(marked, int) else self.attack.pierce if self.attack else 0

    @property
    def to_hit_modifier(self) -> int:
        return self.attacker.modifier_to(TO_HIT) if self.attacker else 0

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


class PromptField(NamedTuple):
    """One value that the GM enters before a hit lands, such as a roll to hit."""

    path: tuple[str, ...]  # where the value goes in the action's inputs: ("save", "total")
    label: str
    kind: Literal["number", "choice", "checkbox", "condition"] = "number"
    initial: JsonValue = None
    if_empty: str = ""  # what leaving it empty means; an active field without this is required
    minimum: int = -MAX_NUMBER
    maximum: int = MAX_NUMBER
    choices: Mapping[str, JsonValue] = {}  # by label
    roll: RollSpec | None = None  # the dice, if the app can roll for it
    rolled_by: Literal["attacker", "target"] = "attacker"
    chosen_by_target: bool = False  # if the target is in the party, the prompt stops here for its player to choose
    omit_if_unchanged: bool = False  # the ruleset assumes the initial value, so the command need not store that
    shared: bool = False  # it is asked once for all targets
    is_inactive: bool = False  # it does not apply, given the other answers so far
    pass_or_fail: bool = False  # its roll decides only whether the hit lands, so a forecast tries only two results


class Answer(NamedTuple):
    """One answer to a plan's question, which the window shows as a button."""

    inputs: Inputs  # what choosing it adds to the action's inputs
    note: str = ""  # shown in place of a preview while the result cannot be known
    allowed: bool = True
    is_default: bool = False  # Enter chooses it, and so does a forecast, whatever the weights
    weight: int = 0  # its odds relative to the other answers', where dice that the app does not roll decide


class Plan(NamedTuple):
    """The action that a hit becomes on one target, and what the GM must be asked first.

    The window asks the question, if there are answers, and then gets a new plan. Last it asks for the fields.
    """

    action: str = "damage"  # a key of the ruleset's `actions`
    inputs: Inputs = {}  # those that the attack itself supplies, such as its DC
    question: str = ""
    answers: Mapping[str, Answer] = {}  # by label
    fields: tuple[PromptField, ...] = ()  # while the GM fills these in, only their dice and `is_inactive` may change
    note: str = ""  # for the GM to read aloud
    applies_condition: bool = True  # false where the ruleset applies the attack's condition itself
    is_area: bool = False  # aimed at a group, it hits every member
    explosions_input: str = ""  # the name of the input that gets the number of the attack's dice that exploded
    extra_dice_input: str = ""  # the name of the input that gets the attack's dice, rolled again for a critical hit
    skipped_defence: str = ""  # a note for the preview on a defence that the hit bypasses: "no roll to hit"
    guessed_rule: str = ""  # names any house rule that the odds rest on and that is only a guess

    @property
    def is_ready(self) -> bool:
        """Whether the hit can be resolved now. The GM may still be offered optional fields."""
        return not self.answers and all(field.if_empty or field.is_inactive for field in self.fields)
