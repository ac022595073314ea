"""What the watch asks of each system: a timer, a notice, and whether anyone is there."""
