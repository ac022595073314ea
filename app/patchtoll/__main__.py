"""`python -m patchtoll`."""

from patchtoll.cli.main import main

if __name__ == "__main__":
    main()
