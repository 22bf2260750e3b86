"""Find the folder under which the agents record their trust in a repository."""

import subprocess
from pathlib import Path


def main_checkout(repo, env):
    command = ["git", "rev-parse", "--git-common-dir"]
    git_dir = subprocess.check_output(command, cwd=repo, env=env, text=True).removesuffix("\n")
    return Path(repo, git_dir).resolve().parent
