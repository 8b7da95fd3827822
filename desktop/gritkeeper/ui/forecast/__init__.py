"""The Forecast screen, which shows the results of `gritkeeper.forecast`."""
