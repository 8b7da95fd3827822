"""The words by which a name is told to be a description, such as "River Troll", and not a proper name."""

_CREATURE_NOUNS = """
    aberration abomination acolyte adept agent alchemist alien android angel ape apparition archer archmage armor
    armour assassin automaton bandit banshee barbarian baron basilisk bat bear beast beetle behemoth berserker boar
    bodyguard bomber boss bot brigand bruiser brute bugbear captain centaur centipede champion chief chieftain child
    chimera cleric colossus commander commoner construct corpse corvette crab crawler creature crocodile cruiser
    cultist cyborg cyclops demon destroyer devil dog dragon drake drone druid dryad dwarf eagle eel elemental elf
    enforcer ettin fanatic fiend fighter figure fire freighter frigate gargoyle gas ghast ghost ghoul giant gladiator
    gnoll goat goblin golem gorgon griffon grunt guard guardian gunner gunship hag harpy hawk healer hobgoblin horror
    horse hound hulk hunter husk hydra hyena imp interceptor king knight kobold kraken lackey lair larva leader leech
    lich lieutenant lion lizard looter lord lurker machine mage man manticore marauder marine mastiff matriarch maw
    mech medic mercenary mimic minion minotaur mite monk monster moth mother mummy mutant necromancer noble officer
    ogre ooze orc owlbear pilot pirate pit poacher priest priestess prince queen raider ranger rat raven revenant
    rider robot ruffian saint salamander scorpion scout sentinel sentry sergeant serpent servant shade shadow shaman
    shark ship skeleton slaver slime smuggler snake sniper soldier sorcerer sorceress spawn specter spectre spider
    spirit spy stalker statue stirge stranger swarm tank templar thief thrall thug tiger titan toad torturer trap
    treant troll trooper turret tyrant vampire vent veteran walker warden warlock warlord warrior wasp watcher weaver
    werewolf wight wisp witch wizard wolf woman worg worm wraith wyrm wyrmling wyvern zealot zombie
"""
_TITLES = """
    admiral baron brother capt captain commander count countess cpl dame doc doctor dr duchess duke father general
    king lady lieutenant lord lt madam major master miss mistress mother mr mrs ms prince princess professor queen
    saint sergeant sgt sir sister
"""

LEADER_NOUNS = frozenset(("boss", "captain", "chief", "chieftain", "king", "leader", "lord", "mother", "queen"))
THING_NOUNS = frozenset(("fire", "gas", "hazard", "lair", "pit", "trap", "vent"))  # a GM may run these as enemies
CREATURE_NOUNS = frozenset(_CREATURE_NOUNS.split()) | THING_NOUNS
TITLES = frozenset(_TITLES.split())
