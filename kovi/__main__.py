"""`python -m kovi`, which is also how `torchrun -m kovi` starts its workers."""

from kovi.cli.main import main

if __name__ == "__main__":
    main()
