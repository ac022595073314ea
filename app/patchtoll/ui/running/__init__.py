"""Choosing tests, and watching them run."""
