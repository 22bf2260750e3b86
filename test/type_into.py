"""Open an interactive shell; then, for each pair of arguments, send the keys and wait for the text."""

import os
import sys

import pexpect

shell, *steps = sys.argv[1:]
terminal = pexpect.spawn(shell, ["-i"], env={**os.environ, "TERM": "vt100"}, encoding="utf-8", timeout=30)
for keys, text in zip(steps[::2], steps[1::2], strict=True):
    terminal.expect(r"[$#%>] ")
    terminal.send(keys)
    terminal.expect_exact(text)
terminal.close()
