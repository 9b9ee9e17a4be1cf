"""Runs `perseus` so that each look at a path on another host is reported on stderr, and never made."""

import builtins
import io
import os
import sys
import traceback

LOOKS = {os.path: "realpath exists lexists isdir isfile islink", os: "stat lstat open scandir listdir access"}
LOOKS[io] = LOOKS[builtins] = "open"


def faked(real):
    def function(name=".", *arguments, **options):
        if "host" in os.path.splitdrive(str(name))[0]:
            caller = [one for one in traceback.extract_stack() if "perseus_" in one.filename][-2:]
            print("LOOKED from", *(f"{one.filename}:{one.lineno}" for one in caller), file=sys.stderr, flush=True)
            name = "missing"
        return real(name, *arguments, **options)

    return function


if __name__ == "__main__":
    for module, names in LOOKS.items():
        for name in names.split():
            setattr(module, name, faked(getattr(module, name)))
    from perseus_core.__main__ import main

    main()
