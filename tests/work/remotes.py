"""Publishing to a bare repository, and looking at what it holds."""

import json
import re
import shlex
import subprocess

TOKEN = "ghp" + "_" + "a1B2c3" * 6


def sync(clone):
    return clone.json("continuity", "sync", "--remote", "origin")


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
