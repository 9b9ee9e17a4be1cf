"""The `perseus` script."""

import gc
import sys


def main() -> None:
    if sys.argv[1:] == ["--version"]:  # answered before the imports that take most of a start
        from perseus_core.version import __version__

        print(f"perseus {__version__}")
        return
    gc.disable()  # the shell turns it on again for commands that may run for long
    from perseus_core.cli.shell import run

    try:
        run()
    finally:
        gc.freeze()  # spares the collection at exit


if __name__ == "__main__":
    main()
