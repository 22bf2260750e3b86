"""Publishing to a bare repository, and looking at what it holds."""

import json
import re
import shlex
import subprocess

from majordomus.git.checkout import find_checkout
from majordomus.layer.settings import load_settings
from majordomus.workspace import open_workspace

TOKEN = "ghp" + "_" + "a1B2c3" * 6


def sync(clone):
    return clone.json("continuity", "sync", "--remote", "origin")


def exchange(*clones):
    """Until each has all that the others know."""
    for clone in (*clones, *clones[:-1]):
        result = sync(clone)
        assert result["published"]["held_back"] == [] and result["resumed"]["skipped"] == []


def machine(clone):
    return clone.json("continuity", "publish", "--remote", "origin", "--dry-run")["ref"].rpartition("/")[2]


def workspace(repo):
    checkout = find_checkout(str(repo.root))
    return open_workspace(checkout, load_settings(checkout), read_only=False)


def published(remote):
    refs = remote.git("for-each-ref", "--format=%(refname)", "refs/majordomus").split()
    return {ref: remote.git("show", f"{ref}:records.jsonl") for ref in refs}


def plant(remote, name, *lines):
    def git(*arguments, text):
        return subprocess.check_output(["git", *arguments], cwd=remote.root, input=text, text=True).strip()

    blob = git("hash-object", "-w", "--stdin", text="\n".join(lines))
    tree = git("mktree", text=f"100644 blob {blob}\trecords.jsonl\n")
    remote.git("update-ref", f"refs/majordomus/{name}", git("commit-tree", tree, text="x"))


def published_by_0_1_0(clone, remote, word, credential):
    """Publish a decision that says `word`, then put a credential in its place: that release held nothing back."""
    result = sync(clone)["published"]
    clone.sql("UPDATE decisions SET what = replace(what, ?, ?)", word, credential)
    clone.sql("UPDATE facts SET value = replace(value, ?, ?)", word, credential)
    lines = [json.dumps(line).replace(word, credential) for line in [{"format": 1}, *result["records"]]]
    plant(remote, result["ref"].rpartition("/")[2], *lines)


def follow(clone, advice):
    """Run each command that a message gives, to the letter."""
    commands = [shlex.split(command) for command in re.findall(r"`((?:git|majordomus) [^`]+)`", advice)]
    assert commands, advice
    for program, *arguments in commands:
        (clone.git if program == "git" else clone.run)(*arguments)
