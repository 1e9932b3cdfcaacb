"""Oriented difference-of-Gaussians models.

``family`` has the equations, ``filters`` the kernels, ``responses`` the convolutions, and
``grids`` the blurs and the resampling. The exact path and the fast one are the same code: the fast
one works in single precision and keeps only every few samples of a smooth signal.
"""
