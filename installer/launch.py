"""Where both frozen executables start."""

from patchtoll.__main__ import main

main()
