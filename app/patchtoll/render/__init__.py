"""Charts, picture cards and PDF. Uses Qt and needs no display."""
