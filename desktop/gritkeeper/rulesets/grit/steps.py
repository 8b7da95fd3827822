"""The words of a Grit receipt. The rules that they describe are in `damage.py` and `upkeep.py`."""

from gritkeeper.domain.damage.receipt import BREAKTHROUGH, ReceiptStep
from gritkeeper.rulesets.grit.models import DR, GRIT, Band, GritDamage, Pools, Stats

BARE_BREAKTHROUGH = ReceiptStep(GRIT, "", call_out=BREAKTHROUGH)  # for a target that needs no receipt
PLAYER_TICK = ReceiptStep(rule="Tick", points=0, text="goes past a player's DR", ruling=True)
CREATURE_TICK = ReceiptStep(rule="Tick", text="an ordinary hit, after the reset", ruling=True)
NO_EROSION = ReceiptStep("Crit", "Grit 0 or 1 does not erode", brief="no erosion", layer="guard")
_BAND_TEXTS = {"none": "takes nothing", "meets_dr": "meets DR", "past_dr": "goes past DR"}


def band_step(action: GritDamage, band: Band, damage: int) -> ReceiptStep:
    title = " ".join(filter(None, (action.defence, (action.outcome or "").capitalize())))
    text, stopped = _BAND_TEXTS[band.damage], damage if band.damage == "none" else 0
    brief = title if band.damage == "meets_dr" else f"{title} {text}"
    return ReceiptStep(rule=title, points=stopped, text=text, brief=brief, ruling=True)


def fill_step(before: int, after: int, ceiling: int, is_breakthrough: bool) -> ReceiptStep:
    points, call_out = after - before, ""
    if before == ceiling:
        text, brief = "already broken" if ceiling else "none to fill", ""
    elif is_breakthrough:
        text, brief, call_out = f"fills to {ceiling}", f"Grit {points}", BREAKTHROUGH
    else:
        text, brief = f"fills to {after} of {ceiling}", f"Grit {after} of {ceiling}"
    return ReceiptStep(GRIT, text, brief, points, "guard", before, after, call_out)


def no_dr_step(stats: Stats, is_reached: bool) -> ReceiptStep:
    text = "none against this type" if stats.dr else "has none"
    return ReceiptStep(DR, text if is_reached else "not reached", layer="armor", points=0)


def dr_step(stats: Stats, index: int | None, points: int, old: tuple[int, ...], new: tuple[int, ...]) -> ReceiptStep:
    """Return the step of the DR pool with this index. None stands for the modifiers alone."""
    if index is None:
        return ReceiptStep(DR, "absorbed by its modifiers", f"{DR} absorbs {points}", points, "armor")
    id_, before, after = stats.dr_ids[index], old[index], new[index]
    if not points and after < before:
        text, brief = f"absorbs nothing, but erodes {before} → {after}", f"{id_} erodes ({before} → {after})"
    elif not points:
        text, brief = "nothing left to absorb with", ""
    elif after < before:
        text, brief = f"absorbed, erodes {before} → {after}", f"{id_} absorbs {points} ({before} → {after})"
    else:
        text, brief = "absorbed, does not erode", f"{id_} absorbs {points}"
    ruling = stats.is_player or len(stats.dr) > 1 or stats.dr[index].type is not None
    return ReceiptStep(id_, text, brief, points=points, layer="armor", before=before, after=after, ruling=ruling)


def erosion_step(before: int, after: int) -> ReceiptStep:
    text, brief = f"Grit {before} → {after} from the next reset", f"crit erodes Grit {before} → {after}"
    return ReceiptStep(rule="Crit", layer="guard", before=before, after=after, text=text, brief=brief)


def phase_step(below_percent: int, grit: int) -> ReceiptStep:
    text = f"below {below_percent}%: base Grit {grit} from the next reset"
    return ReceiptStep(rule="Phase", layer="guard", text=text, brief=text, ruling=True)


def reset_step(old: Pools, ceiling: int) -> ReceiptStep:
    text = "resets" if ceiling == old.ceiling else f"resets, ceiling {old.ceiling} → {ceiling}"
    is_worth_logging = old.hits and (old.filled or ceiling != old.ceiling)
    brief = f"Grit {text}" if is_worth_logging else ""
    return ReceiptStep(rule=GRIT, layer="guard", before=old.filled, after=0, text=text, brief=brief)
