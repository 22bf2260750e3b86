"""The console script. The calls that someone is waiting on are recognised here, before click is imported.

Every hook passes through here, so each branch imports its own subsystem.
"""

import _signal  # type: ignore[import-not-found]  # `signal` imports `enum`, which takes longer than a hook.
import gc
import os
import sys


def main() -> None:
    arguments, folder = sys.argv[1:], "."
    if len(arguments) > 2 and arguments[0] == "--repo":
        folder, arguments = arguments[1], arguments[2:]
    if arguments[:1] != ["mcp"]:
        gc.disable()  # The process is short-lived, so collecting garbage would only slow its imports.
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)  # If it is inherited as ignored, no exit code can be read.
    # Python makes a closed stream None.
    sys.stdout, sys.stderr = (stream or open(os.devnull, "w") for stream in (sys.stdout, sys.stderr))  # noqa: SIM115
    try:
        code = _lean(arguments, folder)
        if code is None:
            from majordomus.cli.app import run

            code = run()
        sys.stdout.flush()
    except BrokenPipeError:
        code = 0 if arguments[:1] == ["capture"] else 141
    except KeyboardInterrupt:
        code = 130
    except Exception as error:
        from majordomus.cli.failure import report

        code = report(error, folder)
    sys.stderr.flush()
    os._exit(code)  # Tearing the interpreter down would take a tenth of a hook's time.


def _lean(arguments: list[str], folder: str) -> int | None:
    """Run the commands that must start fast, without click. None for any other command or spelling."""
    match arguments:
        case ["capture", "session", "--provider", provider, "--event", event]:
            from majordomus.capture import capture

            if not capture(provider, event):
                return None
        case ["mcp"] | ["mcp", "--anywhere"]:
            from majordomus.server.relay import relay

            relay(folder, anywhere=len(arguments) > 1)
        case ["env", "export", "--shell", "direnv" | "bash" | "zsh" | "fish" as shell]:
            from majordomus.cli.shell import print_exports

            print_exports(folder, shell)
        case ["prompt", "render", name] | ["prompt", "render", "--", name] if not name.startswith("-"):
            from majordomus.cli.shell import rendered_prompt

            if text := rendered_prompt(folder, name):
                print(text)
        case ["generate"]:
            _generate(folder)
        case ["import"]:
            _import(folder)
        case _:
            return None
    return 0


def _generate(folder: str) -> None:
    from majordomus.capabilities.place import Place
    from majordomus.generate.rendering import jinja2_loading_aside

    place = Place(folder, "cli")
    with jinja2_loading_aside(place.checkout):
        from majordomus.capabilities.generating import generate
        from majordomus.views.file_changes import print_changes

        print_changes(generate(place))


def _import(folder: str) -> None:
    from majordomus.capabilities.place import Place
    from majordomus.generate.rendering import jinja2_loading_aside

    if sys.stderr.isatty():
        from majordomus.cli.notices import tell_of_superseded_layer

        tell_of_superseded_layer(folder)
    place = Place(folder, "cli")
    with jinja2_loading_aside(place.checkout, is_likely=True):
        from majordomus.capabilities.adopting import import_existing
        from majordomus.views.import_text import print_import

        print_import(import_existing(place, dry_run=False), dry_run=False)
