"""The tools that the benchmark compares with, as package-lock.json pins them."""

import json
import shutil
import subprocess

from lab import HERE

_MODULES = HERE / "node_modules"


def install():
    lock, installed = HERE / "package-lock.json", _MODULES / "installed-lock.json"
    if not installed.exists() or installed.read_bytes() != lock.read_bytes():
        # Not --ignore-scripts: the `node` package fetches its binary in one.
        npm = ["npm", "ci", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run(npm, cwd=HERE, check=True, stdout=subprocess.DEVNULL)
        shutil.copy(lock, installed)


def command(program, *arguments):
    return [_MODULES / ".bin/node", _MODULES / ".bin" / program, *arguments]


def title(lab, package):
    version = json.loads((_MODULES / package / "package.json").read_text())["version"]
    node = lab.run([_MODULES / ".bin/node", "--version"]).strip()
    return f"{package.rpartition('/')[2]} {version} on Node {node}"
