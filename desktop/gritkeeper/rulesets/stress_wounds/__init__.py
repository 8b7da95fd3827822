"""Stress & Wounds: a pool of dice is rolled for successes, which are compared with a target number (TN).

Only players and allies roll, whether they attack or defend. Damage that passes DR costs Stress, a Wound or both.
"""
