"""Plumbing that knows nothing of lightness: errors, limits, progress, text and safe writing."""
