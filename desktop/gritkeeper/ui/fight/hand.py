"""Turns what the GM picks up or types into cargo, with the tray's marks on it. No widgets."""

import random
import re
from dataclasses import dataclass, field, replace

from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import DICE, roll
from gritkeeper.domain.conditions import ConditionKind
from gritkeeper.domain.naming import matching
from gritkeeper.domain.notation import Formula, NotationError, parse
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.rules import Game
from gritkeeper.domain.values import LARGEST, Inputs, Refusal, ask_of
from gritkeeper.ui.fight.cargo import Affliction, Blow, Cargo, Healing, Volley

ALL = "all"  # typed for an attack by each of the selected
_DICE_OR_NO_WORD = re.compile(r"[\W\d]|d(\d|%|$)|$", re.IGNORECASE)


class Ambiguous(Refusal):
    """Several combatants fit the typed name."""

    def __init__(self, typed: str, candidates: list[int]) -> None:
        super().__init__(f"“{typed}” fits {len(candidates)}. Pick one:")
        self.typed, self.candidates = typed, candidates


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

    @property
    def attacker(self) -> int | None:
        """None is the environment."""
        fight = self._scene.fight
        who = self.marks.chosen.get("by", fight.turn.active)
        if not (isinstance(who, int) and who in fight.profiles):
            return None
        group = [] if "by" in self.marks.chosen else [each for each in fight.group_of(who) if each in fight.profiles]
        return next((each for each in group if not self._scene.game(each).ruleset.is_down(fight.target(each))), who)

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
        """What a bare number deals: the type of the attacker's last-used weapon, unless the GM chose another."""
        if "type" in self.marks.chosen:
            return None if self.marks.chosen["type"] is None else str(self.marks.chosen["type"])
        last = None if self.attacker is None else self._scene.fight.seats[self.attacker].weapon
        return next((parse(attack.damage)[0].type for attack in self.attacks if attack.name == last), None)

    @property
    def types(self) -> list[str | None]:
        """Likeliest first."""
        own = (part.type for attack in self.attacks for part in parse(attack.damage))
        return list(dict.fromkeys([*own, None, *self._scene.known_types()]))

    @property
    def rolls_attacks(self) -> bool:
        return any("attack" in game.ruleset.actions for game in self.games)

    @property
    def volleyers(self) -> list[int]:
        fight, game = self._scene.fight, self._scene.game
        armed = [w for w in self.selected if fight.profiles[w].attacks and not game(w).ruleset.is_down(fight.target(w))]
        return armed if len(armed) > 1 else []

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

    def attack(self, by: int, attack: Attack, dice: random.Random = DICE) -> Blow:
        formula = parse(attack.formula)
        blow = self._blow(formula, by, attack, dice)
        called = self._scene.fight.profiles[by].rolls_at_table and any(part.has_dice for part in formula)
        return replace(blow, roll=None) if called else blow

    def volley(self, dice: random.Random = DICE) -> Volley:
        attacks = {who: self._scene.fight.usual_attack(who) for who in self.volleyers}
        blows = [self.attack(who, attack, dice) for who, attack in attacks.items() if attack]
        if not blows:
            raise Refusal("Select two or more who have attacks, and name their target after @.")
        return Volley(tuple(blows))

    def condition(self, name: str, amount: int | None = None) -> Affliction:
        return Affliction(name, amount, self.attacker)

    def _blow(self, formula: Formula, by: int | None, attack: Attack | None, dice: random.Random) -> Blow:
        marks = self.marks
        fields = {k: f for game in self.games for k, f in game.ruleset.actions["damage"].model.model_fields.items()}
        asks = ((ask_of(fields[key]), value) for key, value in marks.inputs.items() if key in fields)
        words = [f"{ask.label} {value}" for ask, value in asks if ask]
        if marks.half or self.halved:
            words.append("half" if marks.half else f"half for {len(self.halved)}")
        halved = None if marks.half else self.halved
        return Blow(
            roll(formula, dice), by, attack, dict(marks.inputs), halved, tuple(words), seed=dice.getrandbits(64)
        )

    def split(self, text: str) -> tuple[str, str | None]:
        """What is dealt, and what stands after the @."""
        armed = self.marks.armed
        skip = len(armed.name) if armed and text.startswith(armed.name) else 0
        what, at, whom = text[skip:].partition("@")
        return (text[:skip] + what).strip(), whom if at else None

    def typed(self, what: str) -> Cargo:
        """An amount, or the first letters of an attack or a condition."""
        dice, armed, by = random.Random(self.marks.seed), self.marks.armed, self.attacker
        if armed and by is not None and what == armed.name:
            return self.attack(by, armed, dice)
        if what.lower() == ALL:
            return self.volley(dice)
        if _DICE_OR_NO_WORD.match(what):
            return self.amount(what, dice)
        named: list[Attack | ConditionKind] = [*self.attacks, *self.catalogue.values()]
        names = {at: each.name for at, each in enumerate(named)}
        found, amount = matching(what, names), None
        if not found and (numbered := re.fullmatch(r"(.*\D)(\d{1,9})", what)) and int(numbered[2]) <= LARGEST:
            conditions = {at: name for at, name in names.items() if at >= len(self.attacks)}
            found, amount = matching(numbered[1], conditions), int(numbered[2])
        if not found:
            raise Refusal(f"“{what}” is no amount, attack or condition. Put the amount first, as in 7 fire.")
        if len(found) > 1:
            raise Refusal(f"“{what}” fits {', '.join(names[at] for at in found)}. Type on.")
        picked = named[found[0]]
        if isinstance(picked, Attack) and by is not None:
            return self.attack(by, picked, dice)
        return self.condition(picked.name, amount)

    def targets(self, whom: str, picked: dict[str, int]) -> tuple[int, ...]:
        """The keys of rows. `picked` settles names that fit several."""
        fight = self._scene.fight
        names = {who: fight.profiles[who].name for who in fight.lineup}
        targets = []
        for typed in map(str.strip, [whom] if matching(whom, names) else whom.split(",")):
            found = matching(typed, names)
            if not found:
                raise Refusal(f"Nobody in this fight fits “{typed}”.")
            for group in fight.in_groups(found):
                if len(group) > 1 and group == [who for who in fight.group_of(group[0]) if who in names]:
                    key = -(fight.seats[group[0]].group or 0)
                    found = list(dict.fromkeys(key if who in group else who for who in found))
            if len(found) > 1 and picked.get(typed) not in found:
                raise Ambiguous(typed, found)
            targets.append(found[0] if len(found) == 1 else picked[typed])
        return tuple(dict.fromkeys(targets))
