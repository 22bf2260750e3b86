"""The repository's promises, from `.ai/repo/guarantees.yaml`."""

from typing import Literal

import yaml

from majordomus.errors import Refusal
from majordomus.layer.documents import Document
from majordomus.layer.fields import Command, Name, Section, Text
from majordomus.layer.paths import GUARANTEES
from majordomus.layer.reader import Reader


class Guarantee(Section):
    id: Name
    statement: str
    files: list[Text]
    test: Command


class Guarantees(Section):
    version: Literal[1] = 1
    guarantees: list[Guarantee] = []


def load_guarantees(reader: Reader) -> list[Guarantee]:
    document = Document(reader.text(GUARANTEES) or "", reader.shown(GUARANTEES))
    if isinstance(document.root, yaml.SequenceNode):
        guarantees = document.as_type(list[Guarantee])
    else:
        guarantees = document.as_type(Guarantees).guarantees
    seen = set()
    for guarantee in guarantees:
        if guarantee.id in seen:
            raise Refusal(f"{reader.shown(GUARANTEES)}: the id '{guarantee.id}' is given twice; change one")
        seen.add(guarantee.id)
    return guarantees
