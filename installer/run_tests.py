"""Runs the tests, setting everything up first. Arguments go to pytest."""

import os
import sys

import environment

if __name__ == "__main__":
    environment.prepare("test")
    os.chdir(environment.ROOT)
    environment.hand_over(["-m", "pytest", *sys.argv[1:]])
