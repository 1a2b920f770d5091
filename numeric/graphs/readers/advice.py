"""An option, spelled so that it can be pasted into a command or a call."""

import shlex


def option(name: str, value: str) -> str:
    joint = "=" if value.startswith("-") else " "
    return f"--{name}{joint}{shlex.quote(value)} ({name.replace('-', '_')}={value!r})"
