"""``analyze``, with its options, its steps and its result."""
