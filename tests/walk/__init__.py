"""A seeded random walk of keys, clicks and drags over the real window. Run it with `python -m tests.walk`."""
