"""Scenarios are fights written in JSON. `gritkeeper resolve` and `forecast` play them, and the demo is made of them."""
