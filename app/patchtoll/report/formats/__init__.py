"""One module for each text export."""
