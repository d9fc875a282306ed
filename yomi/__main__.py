"""The `yomi` program, also run by `python -m yomi`."""

import atexit
import gc


def run() -> None:
    # Most commands end within a second, of which collecting the objects that imports make would be a fifth.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from yomi.cli import main

    main(prog_name="yomi")


if __name__ == "__main__":
    run()
