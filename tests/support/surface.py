"""The public names, their arguments and the commands' flags, as lines that can be compared.

At a release: python -m tests.support.surface > tests/unit/released/surface.txt
"""

import inspect

import typer

import kit
from kit.cli import app


def arguments(name, function):
    """An argument that may be given by position is pinned with its position."""
    for at, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind == parameter.KEYWORD_ONLY:
            yield f"{name}({parameter.name}=)"
        elif parameter.kind == parameter.POSITIONAL_OR_KEYWORD and parameter.name != "self":
            yield f"{name}({at}:{parameter.name})"


def surface():
    for name in kit.__all__:
        yield name
        value = getattr(kit, name)
        if inspect.isfunction(value):
            yield from arguments(name, value)
        for owner in getattr(value, "__mro__", []):
            if owner.__module__.startswith("kit."):
                for member, inside in vars(owner).items():
                    if member == "__init__" and inside is value.__init__:
                        yield from arguments(name, inside)
                    elif not member.startswith(("_", "model_")):
                        yield f"{name}.{member}"
                yield from (f"{name}.{field}" for field in getattr(owner, "model_fields", []))
    for name, command in typer.main.get_command(app).commands.items():
        yield f"kit {name}"
        flags = (flag for p in command.params for flag in [*p.opts, *p.secondary_opts])
        yield from (f"kit {name} {flag}" for flag in flags if flag.startswith("-"))


if __name__ == "__main__":
    print("\n".join(sorted(set(surface()))))
