"""The `yomi` program, also run by `python -m yomi`."""

import atexit
import gc
import os
import signal
import sys


def run() -> None:
    # Ctrl-C leaves nothing to save while yomi starts or ends, so it stops at once and without a traceback.
    listening = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    def on_ctrl_c(handler: "signal._HANDLER") -> None:
        if listening:
            signal.signal(signal.SIGINT, handler)

    on_ctrl_c(signal.SIG_DFL)
    # Most commands end within a second, of which collecting the objects that imports make would be a fifth.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # The solver's matrices are too small to share out, and NumPy loads sooner with no threads to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from yomi.cli import main

    try:
        on_ctrl_c(interrupt)
        main(prog_name="yomi")
    except (Exception, KeyboardInterrupt):
        if not interrupted:
            raise
        sys.exit("Aborted!")  # A library that is interrupted as it loads raises an error of its own.
    finally:
        on_ctrl_c(signal.SIG_DFL)


if __name__ == "__main__":
    run()
