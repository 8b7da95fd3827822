"""The left panel of the Forecast screen, and what becomes of the changes that the GM tries in it."""
