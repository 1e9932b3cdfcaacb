"""``plan``, and the simulations behind it."""
