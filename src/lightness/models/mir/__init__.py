"""Murray's (2020) Markov illuminance and reflectance model.

``energy`` defines it. ``belief`` minimises the energy as he did. ``optimum`` minimises it exactly,
on any image, with the help of ``multigrid``.
"""
