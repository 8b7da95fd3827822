"""Damage fills a shared Grit meter, then meets DR that erodes, then takes HITS."""
