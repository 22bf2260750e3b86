"""Finding what has happened."""

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TOOL, capability
from majordomus.errors import Refusal
from majordomus.search.finding import find
from majordomus.state.search_schema import Kind
from majordomus.views.search_results import Results, results_json

_AT_A_TIME = 10  # Few, since every line costs an agent tokens.


@capability("read", TOOL)
def search(call: Call, text: str, kind: Kind | None = None, page: int = 1) -> Results:
    """Records that have all these words, the newest first."""
    if not text.strip():
        raise Refusal("there is no text to look for; give a word or two")
    return results_json(call.space, find(call.space.db, text, kind, page, _AT_A_TIME), text)
