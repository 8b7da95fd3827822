"""Makes random definitions that are valid, with statblocks and fights for them. `rng` is a random.Random."""

# Many of these are words that Python, pydantic or the app has its own use for.
IDS = (
    *("hp", "armor", "shield", "luck", "t1", "AP", "ap", "max_hp", "def", "str", "int", "max", "min", "floor", "ceil"),
    *("round", "roll", "total", "critical", "level", "type", "name", "class", "in", "is", "True_", "self", "cls", "id"),
    *("healed", "margin", "ranged", "is_down", "is_prone", "to_hit", "resist", "immune", "vulnerable", "heal", "save"),
    *("hit", "kind", "side", "phase", "uses", "levels", "construct", "copy", "json", "schema", "equipped", "register"),
    *("v0", "v1", "min_", "divide_", "model_year", "stats", "values", "amount", "target", "half", "note", "gear"),
)
TYPES = ("fire", "cold", "acid")
LABELS = ("Armor", "HP", "Luck", "Damage", "Temp", "<b>Ward</b> & co", "Tier 2")
CONDITIONS = ("Bleeding", "Burning", "Marked", "Blessed")
HIT_NAMES = ("damage", "dealt", "pierce", "tick")


def some(rng, chance, **makers):
    """Return a dict in which each key has this chance to be. A value is a function, or a tuple to choose from."""
    chosen = {key.rstrip("_"): maker for key, maker in makers.items() if rng.random() < chance}
    return {key: maker() if callable(maker) else rng.choice(maker) for key, maker in chosen.items()}


def formula(rng, names, depth=2, may_divide_by_zero=False):
    """Return a formula's text, or now and then a bare number."""

    def inner():
        text = str(formula(rng, names, depth - 1, may_divide_by_zero))
        needs_brackets = any(word in text for word in (" if ", "not "))
        return f"({text})" if needs_brackets or rng.random() < 0.3 else text

    if depth == 0 or rng.random() < 0.3:
        return rng.choice(names) if names and rng.random() < 0.65 else rng.choice((rng.randint(-1, 6), "1", "2", "3"))
    divisor = inner() if may_divide_by_zero and rng.random() < 0.1 else rng.choice((2, 3, -2))
    shapes = (
        *("{} + {}", "{} - {}", "{}+{}", "{} * {}", "-{}", "min({}, {})", "max({}, {}, 1)", "{} if {} else {}"),
        *("{} / {divisor}", "floor({} / {divisor})", "ceil({}/{divisor})", "{} / {divisor} * 3"),
        *("{} and {}", "{} or {}", "not {}", "{} {compared} {}", "{} {compared} {}", "0 <= {} < {}"),
    )
    shape, compared = rng.choice(shapes), rng.choice(("<", "<=", ">", ">=", "==", "!="))
    return shape.format(*(inner() for _ in range(shape.count("{}"))), divisor=divisor, compared=compared)


def stat_value(rng, kind):
    if kind == "die":
        return rng.choice(("d4", "d8!", "2d6", "3d6>=5", "d6 or d4", ""))
    words = rng.sample((*TYPES, "all", "Ice"), rng.randint(0, 2))
    table = {word: rng.randint(0, 5) for word in words}
    pool = rng.choice((rng.randint(0, 4), rng.randint(5, 30)))
    return {"number": rng.randint(-1, 6), "switch": rng.random() < 0.5, "types": words, "table": table}.get(kind, pool)


def random_stats(rng, game):
    given = {id_: stat.get("kind", "number") for id_, stat in game["stats"].items() if "max" not in stat}
    stats = {id_: stat_value(rng, kind) for id_, kind in given.items() if rng.random() < 0.85}
    return stats | ({game["health"]: rng.randint(8, 60)} if game["health"] in given else {})


class GameMaker:
    """Makes one definition. `core` uses the keys of the specification, and `extended` adds those that are our own."""

    def __init__(self, rng, id_="random", may_divide_by_zero=False):
        self.rng, self.id, self.may_divide_by_zero = rng, id_, may_divide_by_zero
        self.free_ids = rng.sample(IDS, len(IDS))
        counts = {"number": (0, 3), "switch": (0, 1), "types": (0, 2), "table": (0, 2), "pool": (1, 5)}
        self.ids = {kind: self.new_ids(*count) for kind, count in counts.items()}
        self.pools = self.ids["pool"]
        self.names = ["is_party", *self.ids["number"], *self.ids["switch"]]  # it grows as the parts are made

    def new_ids(self, fewest, most):
        return [self.free_ids.pop() for _ in range(self.rng.randint(fewest, most))]

    def formula(self, *more_names):
        return formula(self.rng, [*self.names, *more_names], 2, self.may_divide_by_zero)

    def stat(self, kind):
        rng = self.rng
        stat = some(rng, 0.3, label=LABELS, default=lambda: stat_value(rng, kind))
        return stat if kind == "number" and rng.random() < 0.5 else stat | {"kind": kind}

    def pool(self, id_):
        rng = self.rng
        stat = self.stat("pool") | some(rng, 0.6, column=("guard", "armor", "health"))
        stat |= some(rng, 0.25, start=("empty", "full"), floor=(-5, -1, 0, 1))
        stat |= some(rng, 0.3, max=lambda: rng.choice((5, "9", f"6 + ({formula(rng, self.names, 1)})")))
        self.names += [id_, id_, f"{id_}_max"]
        return stat | some(rng, 0.45, refill=("turn", "turn", "round", "fight", "rest"))

    def layer(self):
        rng, ids = self.rng, self.ids
        kind = rng.choice(("scale", "scale", "reduce", "reduce", "add", "convert", "pool", "pool", "temp"))
        layer = {"kind": kind} | some(rng, 0.3, label=LABELS, when=self.formula)
        if kind == "scale":
            layer["by"] = rng.choice(("1/2", "2/3", "3/2", 2, 0, f"({self.formula()}) / 4"))
            layer |= some(rng, 0.5, round=("up", "down")) | some(rng, 0.7 * bool(ids["types"]), types=ids["types"])
        elif kind in ("reduce", "add"):
            layer |= some(rng, 0.4 * bool(ids["table"]), table=ids["table"]) or {"by": self.formula()}
        elif kind == "convert" and rng.random() < 0.5:
            layer["to"] = f"damage / 2 + ({self.formula()})"
        elif kind == "convert":
            layer["bands"] = [rng.choice((rng.randint(0, 12), self.formula())) for _ in range(rng.randint(0, 4))]
        elif kind == "pool":
            layer |= self.pool_layer(rng.choice(self.pools))
        if kind == "reduce" and rng.random() < 0.6:
            times = ("reached", "absorbed", "met", "exceeded")
            layer["wear"] = {"pool": rng.choice(self.pools)} | some(rng, 0.7, when=times, by=self.formula)
        if rng.random() < 0.3:
            layer["as"] = self.free_ids.pop()
            self.names.append(layer["as"])
        return layer

    def pool_layer(self, id_):
        others = [other for other in self.pools if other != id_]
        return {"kind": "pool", "pool": id_} | some(self.rng, 0.35 * bool(others), lives=others)

    def change(self, *more_names):
        rng = self.rng
        pools = rng.sample(self.pools, rng.randint(1, min(2, len(self.pools))))
        shapes = ("{pool} + ({})", "{pool} - ({})", "{}")
        values = {id_: rng.choice(shapes).format(self.formula(*more_names), pool=id_) for id_ in pools}
        return {"set": values} | some(rng, 0.6, if_=lambda: self.formula(*more_names))

    def core(self):
        rng, health = self.rng, self.pools[0]
        stats = {id_: self.stat(kind) for kind, ids in self.ids.items() if kind != "pool" for id_ in ids}
        stats |= {id_: self.pool(id_) for id_ in self.pools}
        game = {"format": 1, "id": self.id, "health": health, "stats": dict(rng.sample([*stats.items()], len(stats)))}
        game |= some(rng, 0.8, name=("Random",))
        game |= some(
            rng, 0.3, down=lambda: f"{health} <= 0 or {rng.choice(self.pools)} == ({formula(rng, self.names, 1)})"
        )
        game |= some(rng, 0.4, dead=(f"{health} <= 0 and not is_party", f"{health} < 0", f"{self.pools[-1]} == 1"))
        for stat in stats.values():
            stat |= some(rng, 0.6 * ("refill" in stat), refill_by=self.formula)
        kinds = ({}, {"kind": "number"}, {"kind": "switch"})
        inputs = {id_: rng.choice(kinds) | some(rng, 0.5, label=LABELS) for id_ in self.new_ids(0, 2)}
        self.names += [*inputs, *HIT_NAMES, "damage", *(f"{id_}_before" for id_ in self.pools)]
        layers = [self.layer() for _ in range(rng.randint(0, 5))]
        if rng.random() < 0.9:
            layers += [self.pool_layer(health), *(self.layer() for _ in range(rng.randint(0, 1)))]
        times = ("hit", "hit", "heal", "turn_start", "turn_end")
        rules = [{"on": rng.choice(times)} | self.change() for _ in range(rng.randint(0, 4))]
        return game | {key: part for key, part in (("inputs", inputs), ("layers", layers), ("rules", rules)) if part}

    def asked_input(self):
        rng = self.rng
        choice = {"kind": "choice", "choices": {"Leg": 0, "Chest": 1, "Head": 3}, "default": "Chest"}
        kind = rng.choice((choice, {"kind": "die", "dice": "1d6"}, {"default": 2}, {"kind": "switch", "default": True}))
        return kind | some(rng, 0.4, asked=("attacker", "target"), when=lambda: formula(rng, self.pools, 1))

    def own_change(self, *more_names):
        gives = ("Marked", "Bleeding 2", f"Blessed: {self.pools[0]} +2, 1 round")
        effects = {"give": gives, "clear": CONDITIONS, "ends_concentration": (True,), "label": LABELS}
        return self.change(*more_names) | some(self.rng, 0.25, remind=lambda: f"DC {{{self.formula()}}}", **effects)

    def extended(self):
        self.free_ids = [id_ for id_ in self.free_ids if id_ != "critical"]
        rng, game = self.rng, self.core()
        taken = {id_ for ids in self.ids.values() for id_ in ids}
        inputs = {id_: self.asked_input() for id_ in self.new_ids(0, 2)}
        inputs |= some(rng, 0.5 * ("critical" not in taken), critical=({"kind": "switch"},))
        game["inputs"] = game.get("inputs", {}) | inputs
        bleeding = {"name": "Bleeding", "tick": 1, "stacks": rng.random() < 0.5}
        game["conditions"] = [bleeding, {"name": "Marked", "turns": 2}, {"name": "Stunned", "ends_on_rest": True}]
        general = [*self.ids["number"], *self.pools, "is_marked", "is_stunned"]
        self.names += [*inputs, "is_marked"]

        def of_state():
            return formula(rng, general, 1)

        attack = {"against": f"8 + ({of_state()})"} | some(rng, 0.5, critical_from=(19,), miss_up_to=(1,))
        attack |= some(rng, 0.5, critical_if=of_state, critical_doubles_dice=(True,))
        attack |= rng.choice(({}, {"advantage": True, "advantage_if": "attacker_is_marked or is_stunned"}))
        saving = rng.choice((*self.ids["number"], *self.pools))
        saves = {"stats": [saving], "dice": "2d6"} | some(rng, 0.5, fail_if=({saving: "is_stunned"},))
        game |= some(rng, 0.6, attack=(attack,), saves=(saves,), states=({"Shaken": of_state()},))
        game |= some(rng, 0.3, cannot_attack=("is_stunned",), ticks_when_down=(True,), initiative=("2d6",))
        rests = {"breather": {"long": False, "inputs": {"mended": {"kind": "die", "dice": "1d8"}}}, "night": {}}
        rests["night"] |= some(rng, 0.3, when=of_state)
        game |= some(rng, 0.5, rests=(rests,))
        times = ("hit", "heal", "turn_start", "turn_end", "rest", "fight_end")
        of_rests = ("breather", "mended") if "rests" in game else ()
        rules = [{"on": rng.choice(times)} | self.own_change(*of_rests) for _ in range(rng.randint(1, 3))]
        game["rules"] = [*game.get("rules", ()), *rules, {"on": rng.choice(times[:4]), "check": "nerve"}]
        self.names = general
        check = {"against": f"10 + ({of_state()})", "pass": self.own_change(), "fail": [self.own_change()]}
        check |= some(rng, 0.3, bonus=of_state, under=(True,), when=of_state, concentration=(True,), dice=("3d6",))
        return self.with_own_dice(game | {"checks": {"nerve": check}})

    def with_own_dice(self, game):
        rng, [die, wild] = self.rng, self.new_ids(2, 2)
        if rng.random() < 0.4:
            return game
        game["stats"] |= {die: self.stat("die"), wild: self.stat("die")}
        check, attack, saves = game["checks"]["nerve"], game.get("attack", {}), game.get("saves", {})
        attack |= some(rng, 0.5, own_dice=(True,), under=(True,))
        if attack.get("under"):
            attack |= {"critical_up_to": attack.pop("miss_up_to", None), "miss_from": attack.pop("critical_from", None)}
        for roll in (check, attack):
            roll |= some(rng, 0.7, stat=(die,), dice=("1d8!", "1d6>=3"))
        for roll in (check, attack, saves):
            roll |= some(rng, 0.5 * (not roll.get("under")), wild_die=(wild,))
        saves["stats"] = [*saves.get("stats", ()), die]
        for key in [key for key, value in attack.items() if value is None]:
            del attack[key]
        return game


def random_step(rng, game, name):
    lasts = rng.choice(({}, {"turns": rng.randint(1, 2)}, {"rounds": rng.randint(0, 2)}))
    match rng.choices(("damage", "next_turn", "heal", "temp", "condition", "clear", "rest"), (9, 6, 3, 2, 4, 1, 1))[0]:
        case "damage":
            amounts = (rng.choice((0, 1, rng.randint(2, 9), rng.randint(2, 25))) for _ in range(rng.randint(1, 3)))
            parts = [f"{amount} {rng.choice((*TYPES, 'FIRE'))}" for amount in amounts]
            parts[-1] = rng.choice((parts[-1], parts[-1].split()[0]))
            kinds = {id_: each.get("kind") for id_, each in game.get("inputs", {}).items() if rng.random() < 0.6}
            inputs = {
                id_: rng.random() < 0.7 if kind == "switch" else rng.randint(-1, 4) for id_, kind in kinds.items()
            }
            step = {"do": "damage", "damage": " + ".join(parts), "inputs": inputs}
            step |= some(rng, 0.3, pierce=(1, 3)) | some(rng, 0.1, half=([name],))
        case "next_turn":
            return {"do": "next_turn"}
        case "heal":
            step = {"do": "heal", "amount": rng.randint(0, 20)}
        case "temp":
            step = {"do": "temp", "amount": rng.randint(0, 9), **lasts}
        case "condition":
            ids = [id_ for id_, stat in game["stats"].items() if stat.get("kind") not in ("types", "table")]
            modifiers = {rng.choice(ids): rng.randint(-4, 4) for _ in range(rng.randint(0, 2))}
            step = {"do": "condition", "name": rng.choice(CONDITIONS), "modifiers": modifiers, **lasts}
            step |= some(rng, 0.4, amount=(0, 1, 5))
        case "clear":
            step = {"do": "clear", "name": rng.choice(CONDITIONS)}
        case _:
            step = {"do": "rest"}
    return step | {"target": name}


def random_scenario(rng, step_count=30):
    """Return a scenario in a game that has only the keys of the specification."""
    game, names = GameMaker(rng, may_divide_by_zero=rng.random() < 0.3).core(), "ABC"[: rng.randint(1, 3)]
    sides = ("enemy", "enemy", "party", "ally")
    combatants = [
        {"name": name, "ruleset": game["id"], "side": rng.choice(sides), "stats": random_stats(rng, game)}
        for name in names
    ]
    steps = [random_step(rng, game, rng.choice(names)) for _ in range(step_count)]
    return {"games": [game], "combatants": combatants, "steps": steps}
