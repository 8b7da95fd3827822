"""Takes a hit through a game's layers, in order."""

from collections.abc import Callable, Collection, Container, Mapping

from gritkeeper.definitions.model import DamageLayer, Reach, Wear
from gritkeeper.definitions.names import amount_label, names_given_by
from gritkeeper.domain.damage.arithmetic import gauge_step
from gritkeeper.domain.damage.hit import ALL_TYPES, NONMAGICAL_PREFIX, DamagePart, Hit
from gritkeeper.domain.damage.receipt import DEPLETED, LEFT_OVER_RULE, OVERKILL_RULE, ReceiptStep
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.ruleset.actions import InflictCondition
from gritkeeper.domain.ruleset.defences import TEMP
from gritkeeper.domain.values import MAX_NUMBER, Refusal
from gritkeeper.rulesets.defined.program import Pool
from gritkeeper.rulesets.defined.state import WEARS, State

MAX_DAMAGE = MAX_NUMBER**3  # layers that multiply the damage by itself could otherwise fill the memory
MAX_LIMITS_REDONE = 400  # how often one hit may work out a pool's limits again because a life is lost
_UNTYPED = DamagePart(amount=0)


def _keys_for(part: DamagePart) -> tuple[str, ...]:
    """Return the words in a list or a table of types that match the part."""
    keys = (ALL_TYPES, part.type) if part.type else (ALL_TYPES,)
    return keys if part.is_magical else (*keys, *[NONMAGICAL_PREFIX + key for key in keys])


def _matches(types: Container[str], part: DamagePart) -> bool:
    return any(key in types for key in _keys_for(part))


def _entry_for(table: Mapping[str, int], part: DamagePart) -> int:
    return max(table.get(key, 0) for key in _keys_for(part))


class HitPath:
    """`amounts` has what is left of each of the `parts`. A part that reaches 0 keeps its place."""

    __slots__ = ("amounts", "limits_redone", "needs_receipt", "parts", "state", "values")

    def __init__(self, state: State, hit: Hit) -> None:
        self.state, self.values, self.limits_redone = state, state.values, 0
        self.needs_receipt = state.target.needs_receipt
        self.parts, self.amounts = hit, [part.amount for part in hit]

    def go_through_layers(self) -> None:
        """Leave what is past the last layer in the value `damage`."""
        values = self.values
        values["damage"] = sum(self.amounts)
        for layer, label in self.state.program.layers:
            came, acts = values["damage"], layer.when is None or layer.when.exact(values)
            reach = layer.reach
            is_reached = reach and came and (acts or layer.is_threshold) and came >= reach.at.whole(values)
            if acts:
                _HANDLERS[layer.kind](self, layer, label)
                values["damage"] = sum(self.amounts)
                if values["damage"] > MAX_DAMAGE:
                    raise Refusal(f"The layer {label} makes the damage too large to work with.")
            if reach and is_reached:
                self._give(reach)
            if layer.as_name:
                values[layer.as_name] = values["damage"]
        if self.needs_receipt and (left := values["damage"]):
            is_overkill = values[self.state.program.health.id] <= 0
            rule, brief = (OVERKILL_RULE, f"overkill {left}") if is_overkill else (LEFT_OVER_RULE, "")
            self.state.steps.append(ReceiptStep(rule, "past the last layer", brief, left))

    def _give(self, reach: Reach) -> None:
        """The formulas of this hit still see the conditions that the target had before it."""
        state = self.state
        state.consequences.append(InflictCondition(reach.give))
        if reach.again and not self.values["damage"]:
            held = next(filter(None, map(state.target.find_condition, names_given_by(reach.give))), None)
            if held:
                self.amounts[0] = self.values["damage"] = 1
                text = f"already {held.name}: costs 1"
                state.steps.append(ReceiptStep("Again", text, text, -1))

    def _take_off(self, points: int) -> None:
        for index, amount in enumerate(self.amounts):
            taken = min(points, amount)
            self.amounts[index], points = amount - taken, points - taken

    def _change_parts(self, label: str, amounts: list[int]) -> None:
        """Replace the amounts, and add a step that lists those that have changed."""
        if self.needs_receipt and amounts != self.amounts:
            changes = [
                f"{part.type} {old} → {new}" if part.type else f"{old} → {new}"
                for part, old, new in zip(self.parts, self.amounts, amounts, strict=True)
                if old != new
            ]
            text, points = ", ".join(changes), sum(self.amounts) - sum(amounts)
            self.state.steps.append(ReceiptStep(label, text, f"{label} {text}", points))
        self.amounts = amounts

    def _scale(self, layer: DamageLayer, label: str) -> None:
        assert layer.by is not None
        factor = max(0, layer.by.exact(self.values))
        types = self.state.sheet.types[layer.types] if layer.types else None
        if types is not None and not types:
            return
        sign, amounts = -1 if layer.round == "up" else 1, []
        for part, amount in zip(self.parts, self.amounts, strict=True):
            is_matched = types is None or _matches(types, part)
            scaled = sign * (sign * amount * factor.numerator // factor.denominator) if is_matched else amount
            amounts.append(min(scaled, MAX_DAMAGE + 1))
        self._change_parts(label, amounts)

    def _table_entries(self, table_id: str) -> list[int]:
        table = self.state.sheet.tables[table_id]
        pairs = zip(self.parts, self.amounts, strict=True)
        return [_entry_for(table, part) if amount else 0 for part, amount in pairs]

    def _add(self, layer: DamageLayer, label: str) -> None:
        if layer.table:
            added = self._table_entries(layer.table)
        else:
            assert layer.by is not None
            added = [max(0, min(MAX_DAMAGE + 1, layer.by.whole(self.values))), *[0] * (len(self.amounts) - 1)]
        self._change_parts(label, [amount + more for amount, more in zip(self.amounts, added, strict=True)])

    def _reduce(self, layer: DamageLayer, label: str) -> None:
        damage = self.values["damage"]
        if layer.table:
            entries = self._table_entries(layer.table)
            reduction = sum(entries)
            self._change_parts(
                label, [max(0, amount - less) for amount, less in zip(self.amounts, entries, strict=True)]
            )
        else:
            assert layer.by is not None
            reduction = max(0, layer.by.whole(self.values))
            if stopped := min(damage, reduction):
                self._take_off(stopped)
            if stopped and self.needs_receipt:
                text = f"stops {stopped}" if stopped < damage else "stops it all"
                self.state.steps.append(ReceiptStep(label, text, f"{label} {text}", stopped, "armor"))
        if layer.wear and damage:
            if layer.as_name:
                self.values[layer.as_name] = sum(self.amounts)
            self._wear(layer.wear, damage, reduction)

    def _wear(self, wear: Wear, damage: int, reduction: int) -> None:
        when = wear.when
        if when == "reached" or (reduction > 0 if when == "absorbed" else damage >= reduction + (when == "exceeded")):
            pool = self.state.program.pools[wear.pool]
            self.state.set_pool(pool, self.values[pool.id] - wear.by.whole(self.values), cause=WEARS)

    def _convert(self, layer: DamageLayer, label: str) -> None:
        values, damage = self.values, self.values["damage"]
        if layer.to:
            bands, result = [], max(0, min(MAX_DAMAGE + 1, layer.to.whole(values)))
        else:
            bands = [band.whole(values) for band in layer.bands or ()]
            result = sum(damage >= band for band in bands)
        self.parts, self.amounts = (_UNTYPED,), [result]
        if not self.needs_receipt:
            return
        shown = " / ".join(str(max(-MAX_DAMAGE, min(MAX_DAMAGE, band))) for band in bands)
        shown = self._numbers_in(layer.to.names) if layer.to else shown
        if result != damage or shown:
            text = f"{damage} against {shown} is {result}" if shown else f"{damage} becomes {result}"
            brief = text if label in shown else f"{label}: {text}"
            self.state.steps.append(ReceiptStep(label, text, brief, damage - result, "armor", converts=True))

    def _numbers_in(self, names: Collection[str]) -> str:
        """Return the stats among a formula's names with their values, and any pierce: "Toughness 7, pierce 2"."""
        game, values = self.state.program.game, self.values
        stats = (name for name in names if name in game.stats and game.stats[name].kind != "switch")
        texts = [f"{amount_label(game, id_)} {values[id_]}" for id_ in stats]
        return ", ".join([*texts, f"pierce {values['pierce']}"] if "pierce" in names and values["pierce"] else texts)

    def _spend_temp(self, layer: DamageLayer, label: str) -> None:
        state = self.state
        if state.temp and (taken := min(state.temp, self.values["damage"])):
            self._take_off(taken)
            state.steps.append(gauge_step(TEMP, "health", state.temp, state.temp - taken, taken))
            state.temp -= taken

    def _pool(self, layer: DamageLayer, label: str) -> None:
        state = self.state
        assert layer.pool is not None
        pool = state.program.pools[layer.pool]
        if self._take_from(pool):
            if layer.lives:
                self._spend_lives(pool, state.program.pools[layer.lives])
            elif pool.column == "guard":
                state.call_out(DEPLETED, pool)

    def _take_from(self, pool: Pool) -> bool:
        """Let the pool take what it can. Return whether that has brought it to its floor."""
        values = self.values
        room = values[pool.id] - values[pool.floor]
        taken = min(room, sum(self.amounts))
        if taken or pool is self.state.program.health:
            self._take_off(taken)
            self.state.set_pool(pool, values[pool.id] - taken, taken)
        return 0 < taken == room

    def _spend_lives(self, pool: Pool, lives: Pool) -> None:
        """The pool has just reached its floor."""
        state, values = self.state, self.values
        while values[lives.id] > 0:
            more = 0
            if pool.limits_others or lives.limits_others:
                self.limits_redone += len(state.program.varying_pools)
                if self.limits_redone > MAX_LIMITS_REDONE:
                    raise Refusal(f"That takes too many of {lives.label} at once. Deal it as several smaller hits.")
            else:
                more = self._take_whole_refills(pool, lives)
            state.set_pool(lives, values[lives.id] - 1 - more)
            if values[lives.id] <= 0:
                return
            state.set_pool(pool, values[pool.max], cause="starts afresh" if pool.stat.shows_taken else "is full again")
            if not self._take_from(pool):
                return

    def _take_whole_refills(self, pool: Pool, lives: Pool) -> int:
        """Take off at once the refills that the hit would empty, and return how many. There may be a million."""
        values = self.values
        size, left = values[pool.max] - values[pool.floor], values[lives.id]
        count = sum(self.amounts) // size
        if values[lives.floor] <= 0:  # with a higher floor, the lives never run out
            count = min(count, left - 1)
        if count > 0:
            self._take_off(count * size)
            text = f"refills and runs out {pluralize(count, 'more time')}"
            self.state.steps.append(ReceiptStep(pool.label, text, "", count * size, pool.column))
        return count


_HANDLERS: Mapping[str, Callable[[HitPath, DamageLayer, str], None]] = {
    "scale": HitPath._scale,
    "reduce": HitPath._reduce,
    "add": HitPath._add,
    "convert": HitPath._convert,
    "pool": HitPath._pool,
    "temp": HitPath._spend_temp,
}
