"""Build `.venv` for this clone, with the standard library alone. `--dev` adds what the tests need."""

import fcntl
import os
import shutil
import subprocess
import sys

ROOT = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
VENV = os.path.join(ROOT, ".venv")


def stamp(extra):
    parts = [ROOT]
    for name in ("pyproject.toml", "constraints.txt"):
        with open(os.path.join(ROOT, name), encoding="utf-8") as file:
            parts.append(file.read())
    return os.path.join(VENV, f"built{extra}"), "\n".join(parts)


def is_built(extra):
    path, text = stamp(extra)
    if not os.path.exists(path) or not os.path.exists(os.path.join(VENV, "bin", "python")):
        return False
    with open(path, encoding="utf-8") as file:
        return file.read() == text


def build(extra):
    print(f"majordomus: building {VENV}, once", file=sys.stderr)
    if not is_built(""):
        python = os.path.realpath(sys.executable)  # With .venv on PATH, its link is about to go.
        shutil.rmtree(VENV, ignore_errors=True)
        subprocess.run([python, "-m", "venv", VENV], check=True, stdout=sys.stderr)
    pip = [
        os.path.join(VENV, "bin", "python"),
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
    ]
    wanted = ["--constraint", "constraints.txt", "--editable", f".{extra}"]
    # Its stdin and stdout belong to the command that is waiting: a hook's payload, or MCP.
    subprocess.run([*pip, *wanted], check=True, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    subprocess.run([pip[0], "-m", "compileall", "-q", "majordomus"], check=True, cwd=ROOT, stdout=sys.stderr)
    for path, text in {stamp(""), stamp(extra)}:
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)


def main():
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("majordomus: python3 is older than 3.11; install a newer one")
    extra = "[dev]" if "--dev" in sys.argv else ""
    fcntl.flock(os.open(os.path.join(ROOT, "tools"), os.O_RDONLY), fcntl.LOCK_EX)
    try:
        if not is_built(extra):
            build(extra)
    except subprocess.CalledProcessError:
        sys.exit("majordomus: could not build .venv; the cause is above")
    os.utime(stamp("")[0])


if __name__ == "__main__":
    main()
