"""Recaps: what happened in a fight or a night, in a few sentences and figures."""
