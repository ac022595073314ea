"""Wording, and one module per text export."""
