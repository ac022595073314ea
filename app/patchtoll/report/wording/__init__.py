"""The sentences for each stable code and state."""
