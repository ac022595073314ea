"""PatchToll. These modules are private: the command line, its JSON and run files are public."""

__version__ = "0.1.0"
