"""The words by which a name is told to be a description, such as "River Troll", and not a proper name."""

_CREATURE_NOUNS = """
    aberration abomination acolyte adept agent alchemist alien android angel ape apparition archer archmage armor
    armour assassin automaton bandit banshee barbarian baron basilisk bat bear beast beetle behemoth berserker boar
    bodyguard boss bot brigand bruiser brute bugbear captain centaur centipede champion chief chieftain child chimera
    cleric colossus commander commoner construct corpse crab crawler creature crocodile cultist cyborg cyclops demon
    devil dog dragon drake drone druid dryad dwarf eagle eel elemental elf enforcer ettin fanatic fiend figure fire
    gargoyle gas ghast ghost ghoul giant gladiator gnoll goblin golem gorgon griffon grunt guard guardian gunner hag
    harpy hawk healer hobgoblin horror horse hound hulk hunter husk hydra hyena imp king knight kobold kraken lair
    leader leech lich lieutenant lion lizard lord lurker machine mage man manticore marauder marine mastiff matriarch
    mech medic mercenary mimic minion minotaur monk monster mother mummy mutant necromancer noble officer ogre ooze
    orc owlbear pilot pirate pit priest priestess prince queen raider ranger rat raven revenant rider robot ruffian
    saint salamander scorpion scout sentinel sentry sergeant serpent servant shade shadow shaman shark ship skeleton
    slime smuggler snake sniper soldier sorcerer spawn specter spectre spider spirit spy stalker statue stranger swarm
    tank thief thrall thug tiger titan toad trap treant troll trooper turret tyrant vampire vent veteran walker warden
    warlock warlord warrior wasp watcher weaver werewolf wight wisp witch wizard wolf woman worg worm wraith wyrm
    wyrmling wyvern zealot zombie
"""
_TITLES = """
    admiral baron brother capt captain commander count countess cpl dame doc doctor dr duchess duke father general
    king lady lieutenant lord lt madam major master miss mistress mother mr mrs ms prince princess professor queen
    saint sergeant sgt sir sister
"""

LEADER_NOUNS = frozenset(("boss", "captain", "chief", "chieftain", "king", "leader", "lord", "mother", "queen"))
CREATURE_NOUNS = frozenset(_CREATURE_NOUNS.split())
TITLES = frozenset(_TITLES.split())
