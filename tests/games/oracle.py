"""A second, plain interpreter of a game's core keys, which shares no code with the app. It plays a scenario's JSON.

Its first version was written from the specification alone. "Reading" marks each place where that left a choice.
"""

import ast
import math
import operator
import re
from copy import deepcopy
from fractions import Fraction
from functools import cache

OPERATORS = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
    ast.Eq: operator.eq, ast.NotEq: operator.ne,
    ast.Not: operator.not_, ast.USub: operator.neg, ast.UAdd: operator.pos,
}  # fmt: skip
FUNCTIONS = {"min": min, "max": max, "floor": math.floor, "ceil": math.ceil}
TICKS = {"bleeding": (1, None), "burning": (2, "fire")}


@cache
def parse(formula):
    """Put _ before each name, since an id may be one of Python's keywords."""
    text = re.sub(r"\b(?!(?:and|or|not|if|else)\b)(?=[A-Za-z])", "_", str(formula))
    return ast.parse(text, mode="eval").body


def evaluate(node, look_up):
    def value(inner):
        return Fraction(evaluate(inner, look_up))

    match node:
        case ast.Constant():
            return node.value
        case ast.Name():
            return look_up(node.id[1:])
        case ast.BinOp():
            return OPERATORS[type(node.op)](value(node.left), value(node.right))
        case ast.UnaryOp():
            return OPERATORS[type(node.op)](value(node.operand))
        case ast.BoolOp():  # Reading: `and` and `or` give 1 or 0.
            return (all if isinstance(node.op, ast.And) else any)(map(value, node.values))
        case ast.Compare():  # Reading: comparisons chain.
            pairs = zip(node.ops, (node.left, *node.comparators), node.comparators, strict=False)
            return all(OPERATORS[type(op)](value(left), value(right)) for op, left, right in pairs)
        case ast.IfExp():
            return value(node.body if value(node.test) else node.orelse)
    return FUNCTIONS[node.func.id[1:]](*map(value, node.args))


def total(parts):
    return sum(amount for amount, _ in parts)


def take_off(parts, points):
    for part in parts:
        taken = min(part[0], points)
        part[0], points = part[0] - taken, points - taken


class Fighter:
    def __init__(self, game, combatant):
        self.game, self.stats, self.given = game, game["stats"], combatant["stats"]
        self.name, self.side = combatant["name"], combatant.get("side", "enemy")
        self.pool_ids = [id_ for id_, stat in self.stats.items() if stat.get("kind") == "pool"]
        self.conditions, self.temp, self.temp_until, self.pools = [], 0, None, {}
        self.event = {}  # the names of the hit or the healing under way. Reading: at other times they are 0.
        for id_ in self.pool_ids:
            self.level(id_)

    def level(self, id_):
        if id_ not in self.pools:  # Reading: empty is 0, even if the floor is lower.
            self.put(id_, 0 if self.stats[id_].get("start") == "empty" else self.maximum(id_))
        return self.pools[id_]

    def stat(self, id_, empty):
        return self.given.get(id_, self.stats[id_].get("default", empty))

    def modifier(self, id_):
        return sum(condition["modifiers"].get(id_, 0) for condition in self.conditions)

    def maximum(self, id_):
        """Reading: a modifier to a pool changes its maximum, which is never below 0."""
        stat = self.stats[id_]
        return max(0, (self.whole(stat["max"]) if "max" in stat else self.stat(id_, 0)) + self.modifier(id_))

    def floor(self, id_):
        """Reading: a floor above the maximum is the maximum."""
        return min(self.maximum(id_), self.stats[id_].get("floor", 0))

    def put(self, id_, level):
        self.pools[id_] = max(self.floor(id_), min(self.maximum(id_), level))

    def assign(self, levels):
        """Set the pools at once, and bring every pool within the limits that then hold."""
        wanted, settled = self.pools | levels, None
        self.pools = dict(wanted)
        while settled != self.pools:
            settled = dict(self.pools)
            for id_, level in wanted.items():
                self.put(id_, level)

    def look_up(self, name):
        if name in self.event:
            return self.event[name]
        if name in self.pool_ids:
            return self.level(name)
        if name in self.stats:  # Reading: a modifier can make a number negative.
            value = self.stat(name, 0) + self.modifier(name)
            return value > 0 if self.stats[name].get("kind") == "switch" else value
        pool, _, ending = name.rpartition("_")
        if pool in self.pool_ids and ending in ("max", "before"):
            return self.maximum(pool) if ending == "max" else self.level(pool)
        return name == "is_party" and self.side == "party"

    def exact(self, formula):
        return Fraction(evaluate(parse(formula), self.look_up))

    def whole(self, formula):
        return math.floor(self.exact(formula))

    @property
    def is_dead(self):
        return bool(self.exact(self.game.get("dead", 0)))

    @property
    def is_down(self):
        game = self.game
        return self.is_dead or bool(self.exact(game["down"]) if "down" in game else self.pools[game["health"]] <= 0)

    def happen(self, work, *arguments):
        """Reading: whether one is dead is decided as an event starts, so the hit that kills still runs its rules."""
        if not self.is_dead:
            self.event = {f"{id_}_before": level for id_, level in self.pools.items()}
            work(*arguments)
            self.event = {}
            self.assign({})

    def refill_and_run(self, refill, on):
        for id_ in self.pool_ids:
            stat = self.stats[id_]
            if refill and stat.get("refill") == refill:  # Reading: wholly is to the maximum, however the pool starts.
                level = self.pools[id_] + self.whole(stat["refill_by"]) if "refill_by" in stat else self.maximum(id_)
                self.assign({id_: level})
        self.run_rules(on)

    def run_rules(self, on):
        for rule in self.game.get("rules", ()):
            if rule["on"] == on and self.exact(rule.get("if", 1)):
                self.assign({id_: self.whole(formula) for id_, formula in rule["set"].items()})

    def heal(self, amount):
        self.assign({self.game["health"]: self.pools[self.game["health"]] + amount})
        self.run_rules("heal")

    def hit(self, written, names, is_halved=False):
        merged = {}
        for amount, type_ in written:
            merged[type_] = merged.get(type_, 0) + amount
        # Reading: a part that is halved to 0 is dropped too.
        parts = [[left, type_] for type_, amount in merged.items() if (left := amount // (1 + is_halved))]
        if not parts:
            return
        self.event |= names | {"dealt": total(parts), "damage": total(parts)}
        layers = list(self.game.get("layers", ()))
        if all(layer["kind"] != "temp" for layer in layers):  # Reading: with no layer for health either, it is last.
            pools = [*(layer.get("pool") for layer in layers), self.game["health"]]
            layers.insert(pools.index(self.game["health"]), {"kind": "temp"})
        for layer in layers:
            if self.exact(layer.get("when", 1)):
                getattr(self, f"{layer['kind']}_layer")(layer, parts)
            self.event["damage"] = self.event[layer.get("as", "damage")] = total(parts)
        self.run_rules("hit")

    def scale_layer(self, layer, parts):
        types = [each.lower() for each in self.stat(layer["types"], [])] if "types" in layer else ["all"]
        rounded, factor = math.ceil if layer.get("round") == "up" else math.floor, self.exact(layer["by"])
        for part in parts:
            if "all" in types or part[1] in types:
                part[0] = max(0, rounded(part[0] * factor))

    def apply_table(self, layer, parts, sign):
        """Return the sum of the entries that the parts met. Reading: that is the reduction which `wear` looks at."""
        table, met = {key.lower(): entry for key, entry in self.stat(layer["table"], {}).items()}, 0
        for part in parts:
            entry = max(table.get(part[1], 0), table.get("all", 0)) if part[0] else 0
            part[0], met = max(0, part[0] + sign * entry), met + entry
        return met

    def add_layer(self, layer, parts):
        if "table" in layer:
            self.apply_table(layer, parts, 1)
        else:
            parts[0][0] += max(0, self.whole(layer["by"]))

    def reduce_layer(self, layer, parts):
        damage = total(parts)
        if "table" in layer:
            reduction = self.apply_table(layer, parts, -1)
        else:
            reduction = max(0, self.whole(layer["by"]))
            take_off(parts, reduction)
        wears = {"reached": True, "absorbed": reduction > 0, "met": damage >= reduction, "exceeded": damage > reduction}
        if (wear := layer.get("wear")) and damage and wears[wear.get("when", "reached")]:
            self.assign({wear["pool"]: self.pools[wear["pool"]] - self.whole(wear.get("by", 1))})

    def convert_layer(self, layer, parts):
        if "to" in layer:
            parts[:] = [[max(0, self.whole(layer["to"])), None]]
        else:  # Reading: each band is rounded down.
            parts[:] = [[sum(total(parts) >= self.whole(band) for band in layer["bands"]), None]]

    def temp_layer(self, layer, parts):
        taken = min(total(parts), self.temp)
        self.temp -= taken
        take_off(parts, taken)

    def pool_layer(self, layer, parts):
        id_, lives = layer["pool"], layer.get("lives")
        # Reading: a pool that is at its floor already is not brought there, and so costs no life.
        while taken := min(total(parts), room := self.pools[id_] - self.floor(id_)):
            take_off(parts, taken)
            self.assign({id_: self.pools[id_] - taken})
            if not lives or taken < room or self.pools[lives] <= 0:
                return
            self.assign({lives: self.pools[lives] - 1})
            if self.pools[lives] <= 0:
                return
            self.assign({id_: self.maximum(id_)})

    @property
    def loses_turn(self):
        return self.is_down if self.side == "enemy" else self.is_dead

    def state(self):
        return self.pools | {"temp": self.temp, "dead": self.is_dead, "down": self.is_down}


class Fight:
    """The combatants act in the order that the scenario lists them. A division by 0 raises ZeroDivisionError."""

    def __init__(self, scenario):
        games = {game["id"]: game for game in scenario["games"]}
        self.order = [Fighter(games[each["ruleset"]], each) for each in scenario["combatants"]]
        self.round, self.index = 0, -1
        self.start_round()  # Reading: the first round has its refills too.
        self.start_a_turn()

    def start_round(self):
        self.round, self.index = self.round + 1, -1
        for fighter in self.order:
            fighter.happen(fighter.refill_and_run, "round", None)

    def start_a_turn(self):
        for _ in range(100):
            if self.index == len(self.order) - 1:
                self.expire(lambda until: until["round"] == self.round)
                self.start_round()
            self.index += 1
            fighter = self.order[self.index]
            self.start_turn(fighter)
            if not fighter.loses_turn or all(each.loses_turn for each in self.order):
                return
            self.end_turn()
        raise TimeoutError("The rules skip every turn.")

    def start_turn(self, fighter):
        for until in [*(condition["until"] for condition in fighter.conditions), fighter.temp_until]:
            if until and until["turns"]:
                until["turns"] -= 1
        fighter.happen(fighter.refill_and_run, "turn", "turn_start")
        for condition in fighter.conditions:
            if condition["tick"] and not fighter.is_down:  # Reading: the down take no ticks, as in every game.
                fighter.happen(fighter.hit, [condition["tick"]], {"tick": 1})

    def end_turn(self):
        fighter = self.order[self.index]
        fighter.happen(fighter.refill_and_run, None, "turn_end")
        self.expire(lambda until: until["anchor"] == fighter.name and until["turns"] == 0)

    def expire(self, is_over):
        for fighter in self.order:
            fighter.conditions = [each for each in fighter.conditions if not is_over(each["until"])]
            fighter.assign({})
            if fighter.temp_until and is_over(fighter.temp_until):
                fighter.temp, fighter.temp_until = 0, None

    def after(self, step):
        """Return the fight after the step, and leave this one as it is."""
        fight = deepcopy(self, {id(part): part for each in self.order for part in (each.game, each.stats, each.given)})
        fight.play(step)
        return fight

    def play(self, step):
        if step["do"] == "next_turn":
            self.end_turn()
            self.start_a_turn()
            return
        fighter = next(each for each in self.order if each.name == step["target"])
        last_round = self.round + step["rounds"] if "rounds" in step else None
        until = {"anchor": fighter.name, "turns": step.get("turns"), "round": last_round}
        match step["do"]:
            case "damage":
                written = re.findall(r"(\d+) ?([a-z]*)", step["damage"].lower())
                names = step.get("inputs", {}) | {"pierce": step.get("pierce", 0)}
                fighter.happen(fighter.hit, [(int(n), type_ or None) for n, type_ in written], names, "half" in step)
            case "heal":
                fighter.happen(fighter.heal, step["amount"])
            case "rest":
                fighter.happen(fighter.refill_and_run, "rest", None)
            case "temp" if not fighter.is_dead and step["amount"] > fighter.temp:
                fighter.temp, fighter.temp_until = step["amount"], until
            case "condition" | "clear":
                name = step["name"].lower()
                fighter.conditions = [each for each in fighter.conditions if each["name"] != name]
                if step["do"] == "condition":
                    tick = name in TICKS and (step.get("amount", TICKS[name][0]), TICKS[name][1])
                    modifiers = step.get("modifiers", {})
                    fighter.conditions.append({"name": name, "modifiers": modifiers, "tick": tick, "until": until})
                fighter.assign({})

    def state(self):
        states = {fighter.name: fighter.state() for fighter in self.order}
        return {"round": self.round, "active": self.order[self.index].name, **states}
