"""From a wheel to each system's packages."""
