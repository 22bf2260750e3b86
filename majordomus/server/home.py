"""The repository that this server serves, and calling a capability in it."""

import os
import subprocess
import time
from collections.abc import Callable
from typing import TypeVar

from anyio import to_thread

from majordomus.capabilities.call import Call
from majordomus.errors import Refusal, describe
from majordomus.git.checkout import Checkout, enclosing_checkout
from majordomus.git.worktrees import list_worktrees
from majordomus.layer.paths import is_supervised
from majordomus.state.launch import PYTHON
from majordomus.state.lease import Lease
from majordomus.work.caller import Caller

Result = TypeVar("Result")

LINGER_SECONDS = 5  # After the last client: long enough for a restarted agent, or the next page.
VISIT_SECONDS = 30  # After a plain request, which holds no connection.


class Home:
    def __init__(self, checkout: Checkout, lease: Lease) -> None:
        self._checkout, self.lease, self.state_dir = checkout, lease, checkout.state_dir
        self.clients = 0
        self.stopping = False
        self._needed_until = time.monotonic() + 2 * LINGER_SECONDS  # Whoever started it has yet to connect.
        self._root = next((one.path for one in list_worktrees(checkout) if is_supervised(one.path)), checkout.root)

    @property
    def root(self) -> str:
        """The checkout for callers that name none: the main one, or any that still has the layer."""
        if not is_supervised(self._root):
            anywhere = Checkout(self._checkout.common_dir, self._checkout.common_dir)
            self._root = next((one.path for one in list_worktrees(anywhere) if is_supervised(one.path)), self._root)
        return self._root

    @property
    def is_idle(self) -> bool:
        return not self.clients and time.monotonic() > self._needed_until

    def stay_for(self, seconds: float) -> None:
        self._needed_until = max(self._needed_until, time.monotonic() + seconds)

    def person(self, folder: str = "", session: str = "") -> Caller:
        return Caller(folder or self.root, session)

    async def call(self, caller: Caller, action: Callable[[Call], Result], uid: str | None = None) -> Result:
        return await to_thread.run_sync(self._call, caller, action, uid)

    def command(self, folder: str, *arguments: str) -> str:
        """One of our own commands, in a process of its own: rendering forks, which threads make unsafe."""
        environment = {name: value for name, value in os.environ.items() if not name.startswith("MAJORDOMUS_")}
        command = [*PYTHON, "majordomus", "--repo", folder, *arguments]
        run = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, timeout=60, check=False)
        if run.returncode and not run.stdout:
            raise Refusal(run.stderr.strip().removeprefix("majordomus: "))
        return run.stdout

    def _call(self, caller: Caller, action: Callable[[Call], Result], uid: str | None) -> Result:
        checkout = enclosing_checkout(caller.folder)
        if not checkout or checkout.state_dir != self.state_dir:
            raise Refusal(f"{caller.folder}: not a checkout of this repository")
        call = Call(caller, uid)
        try:
            if caller.named or caller.agents:
                call.follow_session()
            return action(call)
        except OSError as error:
            raise Refusal(describe(error)) from None
        finally:
            call.close()
