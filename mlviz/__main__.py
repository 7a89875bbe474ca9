"""`python -m mlviz`, which is the `mlviz` command where that is not on the path."""

from mlviz.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
