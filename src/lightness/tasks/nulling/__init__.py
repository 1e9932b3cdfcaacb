"""Offset the targets until they look equal: the point of subjective equality."""
