"""One combatant of a defined game, to try the game's rules on with real commands."""

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.definitions.reading import read_game
from gritkeeper.dice.rolling import roll
from gritkeeper.domain.commands.base import build_fight
from gritkeeper.domain.commands.conditions import ApplyCondition, ClearCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.effects.text import parse_details
from gritkeeper.domain.fight.state import EncounterInfo
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.rulesets import rulesets_under

HP = {"kind": "pool", "pool": "hp"}  # the layer


def pool(**options):
    return {"kind": "pool", **options}


def game(*layers, stats=None, **keys):
    """Return a definition whose health is `hp`, 20 by default. With no layers given, it has only that pool's."""
    stats = {"hp": pool(default=20), **(stats or {})}
    return {"format": 1, "id": "trial", "health": "hp", "stats": stats, "layers": list(layers or [HP]), **keys}


class Dummy:
    """It is first in a fight that has begun, with `copies` of itself in all. `dummy["hp"]` is a key of its state."""

    def __init__(self, definition, side="enemy", copies=1, stats=None, **more_stats):
        stats = (stats or {}) | more_stats
        id_ = definition if isinstance(definition, str) else definition["id"]
        games = {} if isinstance(definition, str) else {id_: read_game(definition).to_json()}
        self.rulesets = rulesets_under(rules_with_defaults({"ruleset": id_, "games": games}))
        self.ruleset, self.lines = self.rulesets[id_], []
        profile = self.ruleset.profile_model.model_validate({"ruleset": id_, "name": "X", "side": side, "stats": stats})
        add = AddCombatants(profile=profile, newcomers=tuple(Newcomer(who=who + 1) for who in range(copies)))
        self.fight = build_fight(EncounterInfo(name="Trial"), [add, SetTurnOrder(begin=True)], self.rulesets)

    @property
    def target(self):
        return self.fight.target(1)

    def __getitem__(self, keys):
        target = self.target
        state = self.ruleset.report(target) | {"temp": target.pools.temp, "down": self.ruleset.is_down(target)}
        return state[keys] if isinstance(keys, str) else tuple(state[key] for key in keys)

    @property
    def log(self):
        """The text of the last command's lines."""
        return "\n".join(text for line in self.lines for text in line.text_lines())

    def do(self, command):
        tx = FightTransaction(self.fight, self.rulesets)
        command.apply(tx)
        self.fight, self.lines = tx.fight, tx.lines
        return self

    def hit(self, damage, pierce=0, half=False, **inputs):
        inputs = {self.ruleset.input_field_name(id_): value for id_, value in inputs.items()} | {"pierce": pierce}
        target = DamageTarget(who=1, half=half, inputs=inputs)
        return self.do(DealDamage(targets=(target,), hit=roll(parse_formula(str(damage))).hit))

    def act(self, action, **inputs):
        return self.do(RunAction(action=action, targets=(1,), inputs=inputs))

    def give(self, name, details="", amount=None, **lasts):
        effect, duration = parse_details(details).effect, Duration(**lasts) if lasts else None
        return self.do(ApplyCondition(targets=(1,), name=name, effect=effect, amount=amount, duration=duration))

    def clear(self, name):
        return self.do(ClearCondition(who=1, name=name))

    def next_turn(self):
        return self.do(NextTurn())
