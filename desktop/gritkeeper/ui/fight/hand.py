"""Turns what the GM picks up into cargo, with the tray's marks on it. No widgets."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import DICE, roll
from gritkeeper.domain.conditions import ConditionKind
from gritkeeper.domain.notation import Formula, NotationError, parse
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.rules import Game
from gritkeeper.domain.values import Inputs, Refusal, ask_of
from gritkeeper.ui.fight.cargo import Affliction, Blow, Healing, Volley


class UnknownType(Refusal):
    def __init__(self, word: str) -> None:
        super().__init__(f"“{word}” is no damage type here.")
        self.word = word


@dataclass
class Marks:
    """They last for one hit."""

    chosen: dict[str, int | str | None] = field(default_factory=dict)  # "by" and "type", where the GM overrode them
    inputs: Inputs = field(default_factory=dict)
    half: bool = False
    heal: bool = False
    armed: Attack | None = None  # the attack whose name was put in the field
    # Typed dice come from this, so that typing on (a type, a target) does not roll them again.
    seed: int = field(default_factory=lambda: DICE.getrandbits(64))


class Hand:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.marks = Marks()
        self.halved: frozenset[int] = frozenset()
        self.attacking = False  # bare amounts are attacks; unlike a mark, it stays on
        self.selected: tuple[int, ...] = ()
        self._selected_in = scene.fight.turn

    def select(self, several: tuple[int, ...]) -> None:
        self.selected, self._selected_in = several, self._scene.fight.turn

    @property
    def attacker(self) -> int | None:
        """None is the environment."""
        fight = self._scene.fight
        who = self.marks.chosen.get("by", fight.turn.active)
        if not (isinstance(who, int) and who in fight.profiles):
            return None
        return who if "by" in self.marks.chosen else next(self._standing(fight.group_of(who)), who)

    def _standing(self, several: Iterable[int]) -> Iterator[int]:
        return (who for who in several if who in self._scene.fight.profiles and not self._scene.is_down(who))

    @property
    def attacks(self) -> tuple[Attack, ...]:
        return () if self.attacker is None else self._scene.fight.profiles[self.attacker].attacks

    @property
    def games(self) -> list[Game]:
        return self._scene.games_in_play()

    @property
    def catalogue(self) -> dict[str, ConditionKind]:
        return {kind.name: kind for game in self.games for kind in game.catalogue}

    @property
    def type(self) -> str | None:
        """What a bare number deals: that of the attacker's last-used or only weapon, unless the GM chose another."""
        if "type" in self.marks.chosen:
            return None if self.marks.chosen["type"] is None else str(self.marks.chosen["type"])
        last = None if self.attacker is None else self._scene.fight.seats[self.attacker].weapon
        attacks = self.attacks
        return next((parse(each.damage)[0].type for each in attacks if each.name == last or len(attacks) == 1), None)

    @property
    def types(self) -> list[str | None]:
        """Likeliest first."""
        own = (part.type for attack in self.attacks for part in parse(attack.damage))
        return list(dict.fromkeys([*own, None, *self._scene.known_types()]))

    @property
    def rolls_attacks(self) -> bool:
        return any("attack" in game.ruleset.actions for game in self.games)

    def _armed(self, among: Iterable[int]) -> list[int]:
        fight, game = self._scene.fight, self._scene.game
        able = (who for who in self._standing(among) if game(who).ruleset.can_attack(fight.target(who)))
        return [who for who in able if fight.profiles[who].attacks]

    def volleyers(self, among: Iterable[int]) -> list[int]:
        return armed if len(armed := self._armed(among)) > 1 else []

    @property
    def acting_together(self) -> list[int]:
        """Those of the active group who can attack, if several can."""
        fight = self._scene.fight
        return self.volleyers(fight.group_of(fight.turn.active)) if fight.turn.active else []

    def amount(self, text: str, dice: random.Random = DICE) -> Blow | Healing:
        text = text.strip()
        try:
            formula = parse(text)
        except NotationError as error:
            raise Refusal(f"{error} To heal, start with +." if text.startswith("-") else str(error)) from None
        if self.marks.heal or text.startswith("+"):
            if formula[0].type:
                raise Refusal(f"Healing has no damage type: leave out “{formula[0].type}”.")
            return Healing(roll(formula, dice))
        for part in formula:
            if part.type and part.type not in self._scene.known_types():
                raise UnknownType(part.type)
        if formula[0].type is None:
            formula = (replace(formula[0], type=self.type),)
        return replace(self._blow(formula, self.attacker, None, dice), as_attack=self.attacking and self.rolls_attacks)

    def attack(self, by: int, attack: Attack, dice: random.Random = DICE) -> Blow | Healing:
        """With Heal marked its dice heal, as a medkit's would."""
        return Healing(roll(parse(attack.damage), dice)) if self.marks.heal else self._attack(by, attack, dice)

    def _attack(self, by: int, attack: Attack, dice: random.Random) -> Blow:
        formula = parse(attack.formula)
        blow = self._blow(formula, by, attack, dice)
        called = self._scene.fight.profiles[by].rolls_at_table and any(part.has_dice for part in formula)
        return replace(blow, roll=None) if called else blow

    def volley(self, those: Sequence[int] = (), dice: random.Random = DICE) -> Volley | Blow:
        """By those, or else the selected, or else the active group. It comes before a selection of an earlier turn."""
        selected, together = self._armed(self.selected) * (len(self.selected) > 1), self.acting_together
        those = those or (selected or together if self._selected_in == self._scene.fight.turn else together or selected)
        those = those or ([self.attacker] if self.attacker else [])  # such as the last of a group
        attacks = {who: self._scene.fight.usual_attack(who) for who in those}
        blows = [self._attack(who, attack, dice) for who, attack in attacks.items() if attack]
        if not blows:
            raise Refusal("Select two or more who have attacks, and name their target after @.")
        return Volley(tuple(blows)) if len(blows) > 1 else blows[0]

    def condition(self, name: str, amount: int | None = None, tag: str | None = None) -> Affliction:
        return Affliction(name, amount, self.attacker, tag)

    def _blow(self, formula: Formula, by: int | None, attack: Attack | None, dice: random.Random) -> Blow:
        return self.marked(Blow(roll(formula, dice), by, attack, seed=dice.getrandbits(64)))

    def marked(self, blow: Blow) -> Blow:
        """With the marks as they now stand."""
        marks = self.marks
        fields = {k: f for game in self.games for k, f in game.ruleset.actions["damage"].model.model_fields.items()}
        asks = ((ask_of(fields[key]), value) for key, value in marks.inputs.items() if key in fields)
        words = [f"{ask.label} {value}" for ask, value in asks if ask]
        if marks.half or self.halved:
            words.append("half" if marks.half else "half on the marked")
        halved = None if marks.half else self.halved
        return replace(blow, marks=dict(marks.inputs), halved=halved, mark_words=tuple(words))
