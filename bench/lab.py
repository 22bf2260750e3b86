"""Where everything runs: the installed wheel, an empty interpreter for P, and a throw-away home."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parent


class NotDone(Exception):
    """A call did not do its work, so its time means nothing."""


def require(condition, complaint):
    if not condition:
        raise NotDone(complaint)


def require_text(output, *expected):
    for text in expected:
        require(text in output, f"no {text!r} in {output[:400]!r}")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


class Lab:
    def __init__(self, scratch, keep):
        self.scratch = scratch
        self.kept = keep.resolve() / "majordomus-bench" if keep else scratch
        self.kept.mkdir(parents=True, exist_ok=True)
        self.python = str(scratch / "empty/bin/python")
        self._install()
        write(scratch / "home/.gitconfig", "[user]\nname = Bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n")
        self.environment = {
            "HOME": str(scratch / "home"),
            "PATH": f"{scratch}/product/bin:{Path(shutil.which('git')).parent}:{os.defpath}",
            "LANG": "C.UTF-8",
            "SHELL": shutil.which("bash"),
            "BROWSER": "true",
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def run(self, arguments, folder=None, stdin="", variables=None, code=0):
        done = subprocess.run(
            arguments,
            cwd=folder or self.scratch,
            env=self.environment | (variables or {}),
            input=stdin,
            capture_output=True,
            text=True,
        )
        said = (done.stdout + done.stderr)[-600:]
        require(done.returncode == code, f"{' '.join(map(str, arguments))} exited {done.returncode}: {said!r}")
        return done.stdout

    def _install(self):
        def uv(*arguments):
            subprocess.run([Path(sys.executable).parent / "uv", "--quiet", *arguments], check=True, cwd=self.scratch)

        interpreter = os.path.realpath(sys.executable)
        for name in ("empty", "product"):
            # uv's own environments hold a .pth file, which would be counted into P.
            subprocess.run([interpreter, "-m", "venv", "--without-pip", self.scratch / name], check=True)
        uv("build", "--wheel", "--python", interpreter, "--out-dir", "dist", SOURCE)
        wheel = next((self.scratch / "dist").glob("*.whl"))
        pinned = ("--constraint", SOURCE / "constraints.txt")
        # uv links files to its cache, so an edit to any installed copy would show up in this one.
        uv("pip", "install", "--no-cache", "--python", "product/bin/python", "--compile-bytecode", *pinned, wheel)
