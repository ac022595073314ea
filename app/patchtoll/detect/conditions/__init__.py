"""Power, heat, load and storage: the circumstances that move a result."""
