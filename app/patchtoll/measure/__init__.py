"""The plan of rounds, and driving the runner."""
