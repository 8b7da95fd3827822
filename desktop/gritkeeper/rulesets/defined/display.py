"""How a combatant of a defined game is shown."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from fractions import Fraction
from typing import Any, Self

from gritkeeper.definitions.model import Game, label_of
from gritkeeper.definitions.names import IS_DOWN, order_met
from gritkeeper.definitions.wording import REFILL_TIMES, WEAR_TIMES
from gritkeeper.domain.damage.receipt import Phrase
from gritkeeper.domain.damage.roll_spec import parse_roll
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.gauges import BarGauge, BoxesGauge, CounterGauge, ErodingGauge, Gauge, NumberGauge
from gritkeeper.domain.ruleset.parts.display import Display, Fact, Section
from gritkeeper.domain.values import Layer, Value
from gritkeeper.rulesets.defined.dice import describe_roll_to_hit
from gritkeeper.rulesets.defined.models import DefinedStats, DefinedTarget, Pools, column_of, given_stats
from gritkeeper.rulesets.defined.next_hit import next_hit_hint
from gritkeeper.rulesets.defined.program import Pool, Program
from gritkeeper.rulesets.defined.reference import reference_sections
from gritkeeper.rulesets.defined.rules import set_own_name
from gritkeeper.rulesets.defined.state import State

_LAYERS: tuple[Layer, ...] = ("guard", "armor", "health")
_MAX_BOXES, _MAX_HEADING_LENGTH = 12, 24


def _heading(layer: Layer, labels: list[str]) -> str:
    joined = " · ".join(labels)
    return joined if len(labels) < 2 or len(joined) <= _MAX_HEADING_LENGTH else layer.capitalize()


def _column_share(game: Game, layer: Layer, ids: list[str]) -> int:
    """A bar needs the most room. Numbers share one line, and other gauges are stacked."""
    number_count = sum(not game.stats[id_].is_pool for id_ in ids)
    for_pools = 0 if number_count == len(ids) else 7 if layer == "armor" and len(ids) == 1 else 10
    is_one_short_number = number_count == 1 == len(ids) and len(game.stat_label(ids[0])) <= 5
    return max(for_pools, 3 if is_one_short_number else min(12, 5 * number_count))


def _is_secret(game: Game, id_: str) -> bool:
    stat = game.stats[id_]
    return not stat.is_pool if stat.secret is None else stat.secret


class DefinedDisplay(Display[Value, DefinedStats, Pools]):
    def __init__(self, house: Value, program: Program) -> None:
        super().__init__(house)
        self._program, self._game = program, program.game
        game = program.game
        columns = {id_: column for id_ in dict.fromkeys((game.health, *game.stats)) if (column := column_of(game, id_))}
        met = order_met(game, columns)
        layers_met = [columns[id_] for id_ in met if columns[id_] != "health"]
        self.armor_comes_first = layers_met[:1] == ["armor"] and "guard" in layers_met
        order = ("armor", "guard", "health") if self.armor_comes_first else _LAYERS
        in_order = {id_: columns[id_] for id_ in (game.health, *met, *columns)}
        self._shown = sorted(in_order.items(), key=lambda item: order.index(item[1]))  # each stat, with its column
        ids_in = {layer: [id_ for id_, column in self._shown if column == layer] for layer in _LAYERS}
        self.columns = {layer: _heading(layer, list(map(game.stat_label, ids))) for layer, ids in ids_in.items()}
        guard, armor, health = (_column_share(game, layer, ids) for layer, ids in ids_in.items())
        self.column_shares = (guard, armor, health)
        self.secret_gauges = tuple(id_ for id_ in columns if _is_secret(game, id_))
        self.gauges_beside_stack = tuple(id_ for id_ in columns if id_ not in met and columns[id_] != "health")
        self._counters = [program.pools[id_] for id_ in game.pools if id_ not in columns]
        self._states = dict(game.states)
        self._others = {id_: stat for id_, stat in given_stats(game).items() if id_ not in columns and not stat.is_pool}
        self._lives = {layer.lives for layer in game.layers}
        spent = {id_ for layer in game.layers for id_ in (layer.pool, layer.lives, layer.wear and layer.wear.pool)}
        self._counts_harm = {
            id_ for id_, stat in game.pools.items() if stat.start == "empty" and not stat.refill and id_ not in spent
        }
        # The pools that are a combatant's health, each with its lives if it has any.
        self._health_pools: dict[str, str | None] = {game.health: None}
        for layer in game.layers:
            if layer.pool and columns.get(layer.pool) == "health":
                self._health_pools[layer.pool] = layer.lives or self._health_pools.get(layer.pool)
        self._disclosed: dict[tuple[str, str], Self] = {}

    def as_disclosed(self, health: str, defences: str) -> Self:
        if (health, defences) not in self._disclosed:
            hidden = {id_ for id_ in self._game.stats if not self._is_disclosed(id_, health, defences)}
            hidden_names = {id_ + suffix for id_ in hidden for suffix in ("", "_max", "_before")}
            public = self._disclosed[health, defences] = copy(self)
            public._shown = [(id_, column) for id_, column in self._shown if id_ not in hidden]
            public._counters = [pool for pool in self._counters if pool.id not in hidden]
            public._states = {word: test for word, test in self._states.items() if hidden_names.isdisjoint(test.names)}
        return self._disclosed[health, defences]

    def _is_disclosed(self, id_: str, health: str, defences: str) -> bool:
        if _is_secret(self._game, id_) and defences != "all":
            return False
        column = column_of(self._game, id_)
        if column is None and self._game.stats[id_].is_pool:  # a counter may follow health, as death saves do
            return health == "numbers" and defences != "nothing"
        return health == "numbers" if column == "health" else defences != "nothing"

    def own_gauges(self, target: DefinedTarget) -> tuple[Gauge, ...]:
        state, gauges = State(self._program, target), []
        for id_, column in self._shown:
            if id_ in self._program.pools:
                gauges.append(self._pool_gauge(state, self._program.pools[id_], column))
            else:
                gauge = NumberGauge.of(column, id_, getattr(state.sheet.stats, id_), effective=state.values[id_])
                gauges.append(replace(gauge, display_name=self._game.stat_label(id_)))
        return tuple(gauges)

    def _pool_gauge(self, state: State, pool: Pool, column: Layer) -> Gauge:
        value, full = state.values[pool.id], state.values[pool.max]
        if pool.stat.shows_taken:
            return BoxesGauge(column, pool.id, full - value, full, counts_harm=True, display_name=pool.label)
        counts_harm = pool.id in self._counts_harm
        if value >= 0 and (counts_harm or ((pool.stat.boxes or pool.id in self._lives) and full <= _MAX_BOXES)):
            return BoxesGauge(column, pool.id, value, full, counts_harm, display_name=pool.label)
        if column == "armor":
            short_label = "" if pool.label == self.columns["armor"] else pool.label
            return ErodingGauge(column, pool.id, value, full, short_label, display_name=pool.label)
        return BarGauge(column, pool.id, value, full, display_name=pool.label)

    def counters(self, target: DefinedTarget) -> tuple[CounterGauge, ...]:
        """One that has no room, such as an enemy's death saves, is left out."""
        if not self._counters or target.side.is_hazard:
            return ()
        return self._counter_gauges(State(self._program, target), self._counters)

    def _counter_gauges(self, state: State, pools: Iterable[Pool]) -> tuple[CounterGauge, ...]:
        values = state.values
        return tuple(
            CounterGauge(
                "guard",
                pool.id,
                values[pool.id],
                values[pool.max],
                pool.start(values),
                values[pool.floor],
                pool.stat.help,
                bool(pool.stat.shown_if and state.is_at_start(pool) and not state.holds(pool.stat.shown_if)),
                display_name=pool.label,
            )
            for pool in pools
            if values[pool.max] > values[pool.floor]
        )

    def health_fraction(self, target: DefinedTarget) -> Fraction:
        """Every health pool that takes damage counts. With lives, each one that is left after this is a full pool."""
        values, all_left, all_full = State(self._program, target).values, 0, 0
        for id_, lives in self._health_pools.items():
            left, full = max(0, values[id_]), values[f"{id_}_max"]
            if id_ in self._counts_harm:
                left = full - left
            if lives:
                left, full = left + full * max(0, values[lives] - 1), full * max(1, values[f"{lives}_max"])
            all_left, all_full = all_left + left, all_full + full
        return Fraction(all_left, max(1, all_full))

    def next_hit_hint(self, target: DefinedTarget) -> Phrase:
        return next_hit_hint(State(self._program, target))

    def _true_states(self, state: State) -> list[str]:
        set_own_name(state, IS_DOWN, state.is_down)
        return [word for word, expression in self._states.items() if state.holds(expression)]

    def _down_word(self, true_states: list[str]) -> str | None:
        """Return the first of the states that is about being down, such as "Dying" and not "Overheated"."""
        about_down = {IS_DOWN, self._game.health, *(self._game.down.names if self._game.down else ())}
        return next((word for word in true_states if not about_down.isdisjoint(self._states[word].names)), None)

    def down_state(self, target: DefinedTarget) -> str:
        state = State(self._program, target)
        return "Dead" if state.is_dead else self._down_word(self._true_states(state)) or self.down_label

    def states(self, target: DefinedTarget) -> tuple[str, ...]:
        """The one that is its `down_state` is left out."""
        if not self._states or target.side.is_hazard:
            return ()
        state = State(self._program, target)
        words = [] if state.is_dead else self._true_states(state)
        down_word = self._down_word(words) if state.is_down else None
        return tuple(word for word in words if word != down_word)

    def warnings(self, target: DefinedTarget) -> tuple[str, ...]:
        if not (self._counters and target.pools.levels):
            return self.states(target)
        state = State(self._program, target)
        moved = [] if state.is_dead else [pool for pool in self._counters if not state.is_at_start(pool)]
        return (*self.states(target), *(counter.chip_text for counter in self._counter_gauges(state, moved)))

    def _other_stats(self, state: State) -> list[Fact]:
        """Return the stats that no gauge shows, except those that are 0, false or empty."""
        facts, saves = [], self._game.saves.stats if self._game.saves else ()
        saves = tuple(id_ for id_ in saves if self._game.stats[id_].kind != "die")
        bonuses = [(self._game.stat_label(id_), state.values[id_]) for id_ in saves if id_ in self._others]
        if texts := [f"{label.removesuffix(' save')} {bonus:+}" for label, bonus in bonuses if bonus]:
            facts.append(Fact("Saves", ", ".join(texts), affects_hits=True))
        for id_, stat in self._others.items():
            if stat.kind == "types":
                own = getattr(state.sheet.stats, id_)
                text = ", ".join([*own, *sorted(state.sheet.types[id_].difference(own))])
            elif stat.kind == "table":
                text = getattr(state.sheet.stats, id_)
            elif stat.kind == "die":
                dice = getattr(state.sheet.stats, id_)
                text = dice and parse_roll(dice)._replace(bonus=state.values[id_]).short_notation
            elif id_ in saves or not state.values[id_]:
                continue
            else:
                text = "yes" if stat.kind == "switch" else str(state.values[id_])
            if text:
                affects_hits = stat.kind in ("types", "table", "die") or id_ in self._program.used_names
                facts.append(Fact(label_of(id_, stat), text, affects_hits=affects_hits))
        return facts

    def _pool_facts(self, state: State) -> list[Fact]:
        """Return what no gauge says of the pools during a fight: how low they go, and how they refill and wear."""
        facts, values = [], state.values
        for pool in map(self._program.pools.__getitem__, self._game.pools):
            refill, by, texts = pool.stat.refill, pool.stat.refill_by, []
            if values[pool.floor] and values[pool.floor] < values[pool.max]:
                texts.append(f"goes down to {values[pool.floor]}")
            if refill in ("turn", "round") and values[pool.max]:
                texts.append(f"{f'regains {state.whole(by)}' if by else 'is full again'} {REFILL_TIMES[str(refill)]}")
            wears = (layer.wear for layer in self._game.layers if layer.wear and layer.wear.pool == pool.id)
            if values[pool.max] and (wear := next(wears, None)) and pool.column == "armor":
                texts.append(f"wears {WEAR_TIMES[wear.when]}")
            if texts:
                facts.append(Fact(pool.label, ", and ".join(texts), affects_hits=True))
        return facts

    def details(self, target: DefinedTarget) -> tuple[Section, ...]:
        state = State(self._program, target)
        return (Section("Stats", [*self._pool_facts(state), *self._other_stats(state)]),)

    def statblock_sections(self, target: DefinedTarget) -> tuple[Section, ...]:
        return self.details(target)

    def attack_note(self, profile: Profile, attack: Any) -> str:
        game, roll = self._game, ""
        if not attack.is_offensive:
            return ""
        if (save := getattr(attack, "save", None)) in game.stats:
            dc = "" if attack.dc is None else f"DC {attack.dc} "
            result = "no effect" if attack.is_harmless else "half" if attack.success == "half" else "no damage"
            roll = f"{dc}{game.stat_label(str(save))}, {result} if saved"
        elif game.attack:
            roll = describe_roll_to_hit(game, profile.stats, attack)
        given = ((label_of(id_, each), getattr(attack, f"input_{id_}", 0)) for id_, each in game.inputs.items())
        marks = (label if value is True else f"{label} {value}" for label, value in given if value)
        return join_nonempty(" · ", roll, "ranged" if getattr(attack, "ranged", False) else "", *marks)

    def reference(self) -> tuple[Section, ...]:
        return reference_sections(self._program)
