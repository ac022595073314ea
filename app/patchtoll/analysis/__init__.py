"""Ratios, ranges, verdicts, changes and diagnosis, as pure functions."""
