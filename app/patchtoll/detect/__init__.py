"""What this computer is: per OS, a thin reader and pure parsers."""
