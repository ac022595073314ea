"""Where both frozen executables start."""

from patchtoll.cli.main import main

main()
