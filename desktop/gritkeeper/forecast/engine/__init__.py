"""The state machine that both exact odds and simulations run on."""
