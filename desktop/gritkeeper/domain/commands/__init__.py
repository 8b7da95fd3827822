"""All that can be done to a fight. A command holds its rolls and new ids, so it can be stored and replayed."""
