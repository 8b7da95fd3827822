"""Predicts how a fight will go. A forecast has no rules of its own: it calls the rulesets, as the window does.

Start with `jobs.py`, which lists the forecasts that the window can ask for. Each takes a `ForecastRequest`, and is a
generator that yields None at every point where the worker process may cancel it. `simulation.py` plays many whole
fights, and most of the others are built on it. `tactics.py` and `attack_choice.py` decide what each combatant does.
"""
