"""Statblocks, cards, sheets and handouts on paper."""
