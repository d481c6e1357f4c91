"""Every command, as --help lists it."""

import functools
import re

from offline import berth


@functools.cache
def help_of(*command: str) -> str:
    done = berth(*command, "--help")
    assert (done.returncode, done.stderr) == (0, ""), done
    return done.stdout


def section(command: tuple[str, ...], heading: str) -> str:
    return help_of(*command).partition(f"\n{heading}:\n")[2].partition("\n\n")[0]


def subcommands(*command: str) -> list[str]:
    return re.findall(r"(?m)^  (\S+)", section(command, "Commands"))


def all_commands(*command: str) -> list[tuple[str, ...]]:
    return [command, *(each for name in subcommands(*command) for each in all_commands(*command, name))]


def flags_of(*command: str) -> set[str]:
    return {name for found in re.findall(r"(?m)^  (?:(-\w), )?(--[\w-]+)", help_of(*command)) for name in found if name}


def examples_of(*command: str) -> list[str]:
    return re.findall(r"(?m)^  ([^#].*)", section(command, "Examples"))
