"""Judging many computers at once."""
