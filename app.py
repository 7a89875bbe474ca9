"""Starts mlviz from a checkout: `python app.py`."""

from mlviz.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
