"""Run files and local notes on disk."""
