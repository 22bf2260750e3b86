"""What every record that somebody writes has in common."""

import os
import time
from typing import TypedDict

from majordomus.errors import Refusal
from majordomus.sessions.records import Session
from majordomus.workspace import Workspace

MOST_CHARACTERS = 20_000
A_PERSON = "a person"


class Signature(TypedDict):
    uid: str
    author: str
    branch: str
    birth: str
    head: str
    worktree: str
    created_at: float


def signature(space: Workspace, session: Session | None, uid: str | None = None) -> Signature:
    return {
        "uid": uid or os.urandom(8).hex(),
        "author": author(session),
        "branch": space.branches.here.name,
        "birth": space.branches.here.birthmark,
        "head": space.checkout.head,
        "worktree": space.root,
        "created_at": time.time(),
    }


def author(session: Session | None) -> str:
    return session.name if session else A_PERSON


def required(text: str, name: str, limit: int = MOST_CHARACTERS) -> str:
    if not text.strip():
        raise Refusal(f"{name} is empty; say it in a sentence")
    if len(text) > limit:
        raise Refusal(f"{name} is longer than the limit of {limit:,} characters; shorten it")
    return text.strip()
