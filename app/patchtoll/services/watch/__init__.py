"""Keeping the baseline up to date, with no program left running."""
