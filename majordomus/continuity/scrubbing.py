"""Agents write this machine's paths and the server's address into their notes. Neither may leave it."""

import os
import re

from majordomus.daemon.lease import Lease
from majordomus.git.checkout import Checkout
from majordomus.git.worktrees import list_worktrees

# What lies under these is much the same on every machine, and says nothing of this one.
_EVERYWHERE = re.compile(
    r"/(?:bin|boot|dev|etc|lib\w{0,3}|proc|run|sbin|sys|usr|Applications|Library|System"
    r"|opt/homebrew|var/(?:cache|lib|log|run|www))(?:/|$)"
)
_START = r"(?:file://|(?<![\w./~-])|(?<=\s-[A-Za-z]))"  # The last is an option's value, as in `-I/home/me`.
_END = r"(?![\w-]|\.\w)"
_NAME = r"[^\s/\"'`<>()\[\]{},;:]++"
_ABSOLUTE_PATH = re.compile(rf"{_START}(?<![}})])((?:/{_NAME}){{2,}}+)")
_NEXT_NAME = re.compile(rf"/{_NAME}")
_SERVER = re.compile(r"http://[\w.-]++:\d++/[0-9a-f]{40}(?![\w-])")


class Scrubber:
    """Text that only looks like a path, such as a route, stays as it is."""

    def __init__(self, checkout: Checkout) -> None:
        home = os.path.expanduser("~").rstrip("/")
        homes = [home, os.path.realpath(home)] if home.startswith("/") else []
        checkouts = [checkout.root, *(one.path for one in list_worktrees(checkout))]
        self._short_names = dict.fromkeys(homes, "~") | dict.fromkeys(checkouts, ".")
        folders = "|".join(map(re.escape, sorted(self._short_names, key=len, reverse=True)))
        self._own_folder = re.compile(rf"{_START}({folders}){_END}(/(?=\S))?")
        self._lease = Lease.read(checkout.state_dir)

    def scrub(self, text: str) -> str:
        text = _SERVER.sub("$MAJORDOMUS_URL", text)
        if self._lease:
            for secret in filter(None, (self._lease.secret, self._lease.key)):
                text = text.replace(secret, "[secret]")
        return _ABSOLUTE_PATH.sub(_cut_if_it_exists, self._own_folder.sub(self._shorten, text))

    def _shorten(self, found: re.Match[str]) -> str:
        folder, slash = found[1], found[2] or ""
        following = _NEXT_NAME.match(found.string, found.end(1))
        if folder.count("/") == 1 and following and not os.path.lexists(folder + following[0].rstrip(".")):
            return found[0]  # In a container the checkout may be `/app`, and `/app/settings` a route.
        short = self._short_names[folder]
        return "" if short == "." and slash else short + slash


def _cut_if_it_exists(found: re.Match[str]) -> str:
    """Shorten a path whose first two names exist here. The file may be gone while its folder is still private."""
    names = found[1].split("/")
    if _EVERYWHERE.match(found[1]) or not os.path.lexists("/".join(names[:3]).rstrip(".")):
        return found[0]
    return f"[path]/{names[-1]}"
