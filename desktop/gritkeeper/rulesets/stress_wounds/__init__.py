"""Successes give a tier. What passes DR comes off Stress, or is a Wound."""
