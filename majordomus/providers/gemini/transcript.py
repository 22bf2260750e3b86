"""Reading Gemini CLI's transcript."""

from majordomus.errors import Refusal
from majordomus.providers.outside import Recollection


def last_words(path: str) -> str:
    raise Refusal(f"{path}: its format is not known")


def recall(path: str) -> Recollection:
    raise Refusal(f"{path}: its format is not known")
