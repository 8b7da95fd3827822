"""The Forecast screen, and the forecasts that other screens show."""
