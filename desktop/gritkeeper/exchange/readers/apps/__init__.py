"""Readers for the files of other apps. Each maps one format on to an `ImportedCreature`."""
