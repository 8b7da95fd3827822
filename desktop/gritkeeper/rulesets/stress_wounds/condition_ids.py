"""The ids of the conditions that the rules read. The GM may rename one, and `Condition.rule` then keeps its id."""

BLINDED = "Blinded"
FRIGHTENED = "Frightened"
GRAPPLED = "Grappled"
POISONED = "Poisoned"
SICKENED = "Sickened"
PRONE = "Prone"
RESTRAINED = "Restrained"
SLOWED = "Slowed"
STUNNED = "Stunned"
STAGGERED = "Staggered"
SHOCKED = "Shocked"
WEAKENED = "Weakened"
WITHERED = "Withered"

AFFECTING_DICE = (BLINDED, FRIGHTENED, GRAPPLED, POISONED, SICKENED, PRONE, RESTRAINED, SLOWED)
