"""How a fight will go: exact odds against one target, and simulations of the whole. The rules are the rulesets' own."""
