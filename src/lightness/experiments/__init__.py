"""Sessions of any task: in the lab, in a browser, or simulated.

``schedule`` orders the trials, ``machine`` turns events into rows and ``scene`` turns a state into
pixels. All three are pure, and ``web/`` has a twin of each that the tests hold equal to it.
"""
