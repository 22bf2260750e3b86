"""The refusal for a read-only state, in its own module so that it can be caught without loading SQLite."""

from majordomus.errors import Refusal


class ReadOnlyState(Refusal):
    def __init__(
        self, state_dir: str, remedy: str = "this needs approval to run outside it, as `git commit` does"
    ) -> None:
        super().__init__(f"{state_dir}: read-only here, as in an agent's sandbox; {remedy}")
        self.state_dir = state_dir
