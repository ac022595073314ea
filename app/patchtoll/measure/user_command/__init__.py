"""Timing a command of the user's."""
