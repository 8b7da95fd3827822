"""Scenarios, which are fights written in JSON. `gritkeeper resolve` plays them, and the demo is made of them."""
