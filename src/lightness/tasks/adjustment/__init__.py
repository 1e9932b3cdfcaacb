"""Match a patch to a target (Kobayashi & Shapiro 2025)."""
