"""An interactive shell on a pseudo-terminal."""

import re
import shlex
import shutil
import threading
import time

import pexpect

from .waiting import TIMEOUT, wait_until

READY = "[shell-ready]"
QUERY_ANSWERS = {"\x1b[6n": "\x1b[1;1R", "\x1b[c": "\x1b[?62c", "\x1b[0c": "\x1b[?62c"}
QUERY = re.compile("|".join(map(re.escape, QUERY_ANSWERS)))
UNFINISHED_ESCAPE = re.compile(r"\x1b(\[\d?)?\Z")
ESCAPE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|[\]P_].*?(\x07|\x1b\\)|[()].|.)")


def _startup(shell, rc, folder):
    """The arguments and variables that make a shell read `rc` in place of its own start-up file."""
    file = folder / (".zshrc" if shell == "zsh" else "rc")
    file.write_text(f"{rc}\necho '{READY}'\n", encoding="utf-8")
    return {
        "bash": (["--noprofile", "--rcfile", str(file), "-i"], {}),
        "zsh": (["--no-globalrcs", "-i"], {"ZDOTDIR": str(folder)}),
        "fish": (["--interactive", "--init-command", f"source {shlex.quote(str(file))}"], {}),
    }[shell]


class Terminal:
    def __init__(self, shell, rc, cwd, env, folder):
        arguments, variables = _startup(shell, rc, folder)
        self._output = ""
        self._closing = threading.Event()
        self._child = pexpect.spawn(
            shutil.which(shell) or shell,
            arguments,
            cwd=str(cwd),
            env=env | variables,
            dimensions=(50, 200),
            encoding="utf-8",
            codec_errors="replace",
        )
        self._child.delaybeforesend = None
        self.pid = self._child.pid
        # An agent blocks once the terminal's buffer is full, so reading cannot wait for the test.
        self._reader = threading.Thread(target=self._drain, daemon=True)
        self._reader.start()

    @property
    def text(self):
        """All that was printed so far, without escape sequences."""
        return ESCAPE.sub("", self._output).replace("\r", "")

    def type(self, line):
        self.send(line)
        time.sleep(0.5)  # the agents take an Enter that closely follows text for part of a paste
        self.send("\r")

    def send(self, keys):
        self._child.send(keys)

    def wait_for(self, text, count=1, timeout=TIMEOUT):
        """Whitespace is ignored, because the agents draw some of it by moving the cursor."""
        wanted = "".join(text.split())
        wait_until(
            lambda: "".join(self.text.split()).count(wanted) >= count,
            timeout,
            lambda: f"no {text!r} in the terminal:\n{self.text[-3000:]}",
        )

    def close(self):
        """Hang up, as closing the window does."""
        self._closing.set()
        self._reader.join()
        self._child.close(force=True)

    def _drain(self):
        unfinished = ""
        while not self._closing.is_set():
            try:
                chunk = self._child.read_nonblocking(65536, timeout=0.05)
                self._output += chunk
                for query in QUERY.findall(unfinished + chunk):
                    self.send(QUERY_ANSWERS[query])
            except pexpect.TIMEOUT:
                continue
            except (pexpect.EOF, OSError):
                return
            tail = UNFINISHED_ESCAPE.search(unfinished + chunk)
            unfinished = tail.group() if tail else ""
