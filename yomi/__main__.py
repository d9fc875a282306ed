"""`python -m yomi` is the `yomi` command."""

from yomi.cli import main

if __name__ == "__main__":
    main(prog_name="yomi")
