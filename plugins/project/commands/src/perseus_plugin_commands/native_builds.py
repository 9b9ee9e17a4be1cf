"""CMake and Meson build in two commands, which guides and CI give on lines of their own."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from perseus_plugin_commands.guides import ASIDE
from perseus_plugin_commands.prose import Mention
from perseus_plugin_manifests import Folder, conventions_of

_PAIRS = {
    "CMakeLists.txt": r"cmake (?:.* )?(?:-B|--preset).* && cmake --build .*",
    "meson.build": r"meson setup (?:.* )?(\w\S*)(?: .*)? && (?:meson compile|ninja) -C \1",
}
_OTHER_JOB = r"[$<]|\.\.|--target|Visual|Xcode|INSTALL|TOOLCHAIN|(?i:TEST\w*=(?:OFF|0|false))"
_OPTION = r" -G| -D ?(?!CMAKE_BUILD_TYPE|(?i:\w*TEST))|--preset.(?!def|dev|debug|\S*tests?\b)|--(?:cross|native)-file"


def configured_builds(folder: Folder, mentions: Sequence[Mention]) -> Iterator[tuple[str, Mention]]:
    """Each with its first command. It has to make the tests too, or there would be none to run."""
    usual = [line for _, purpose, line in folder.once(conventions_of) if purpose == "build"]
    for first, second in pairwise(mentions):
        own = " ".join(line for line in usual if line.startswith(first.call.program))
        switch = "" if re.search("(?i)TEST|--preset", first.call.text) else "".join(re.findall(r" -D\w+=\w+", own))
        line = f"{first.call.text}{switch} && {second.call.text}"
        is_pair = any(file in folder.files and re.fullmatch(pattern, line) for file, pattern in _PAIRS.items())
        if is_pair and not re.search(_OTHER_JOB, line) and not _is_variant(first, mentions):
            yield line, first


def _is_variant(configure: Mention, mentions: Sequence[Mention]) -> bool:
    """CI builds many variants. A guide's later examples, and those for users, show options one by one."""
    opening = next(one for one in mentions if (one.file, one.call.program) == (configure.file, configure.call.program))
    is_main = configure == opening and not configure.is_in_ci and configure.cost < ASIDE
    return not is_main and bool(re.search(_OPTION, configure.call.text))
