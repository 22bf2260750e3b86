"""YAML into typed values, with every error at its line.

The expected type decides what a scalar means, so `off` and `1.10` stay text where text is wanted.
"""

import functools
import types
import typing
from typing import Annotated, Any, Literal, TypeVar

import msgspec
import yaml

from majordomus.errors import Refusal, suggestion
from majordomus.text import one_line

MOST_DEPTH = 32
MOST_VALUES = 100_000

_Loader: type[yaml.SafeLoader] = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_BOOLEANS = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_UNSEEN = {"\t": "indent with spaces, not tabs", "\u00a0": "replace the no-break space with a plain one"}

Shape = TypeVar("Shape")


class Document:
    def __init__(self, text: str, name: str, first_line: int = 1) -> None:
        self.name, self._first_line = name, first_line
        try:
            self._check_size(text)
            self.root: yaml.Node | None = yaml.compose(text, _Loader)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            near = "".join(text.split("\n")[max(0, mark.line - 1) : mark.line + 1]) if mark else ""
            remedy = next((remedy for unseen, remedy in _UNSEEN.items() if unseen in near), "mend the file")
            raise self._refusal(mark, f"not valid YAML: {error.problem}; {remedy}") from None
        except yaml.YAMLError as error:
            raise Refusal(f"{name}: not valid YAML: {one_line(str(error))}; mend the file") from None

    def as_type(self, shape: type[Shape]) -> Shape:
        empty = yaml.MappingNode("", [], yaml.Mark("", 0, 0, 0, None, 0))
        value: Shape = self._convert(self.root or empty, shape, "the file")
        return value

    def _check_size(self, text: str) -> None:
        """Walk the events first: the composer would recurse without limit, and aliases multiply."""
        if _is_plainly_small(text):
            return
        values, anchored = 0, dict[str | None, int]()
        open_collections: list[tuple[str | None, int]] = []
        for event in yaml.parse(text, _Loader):
            if isinstance(event, yaml.AliasEvent):
                values += anchored.get(event.anchor, 1)
            elif isinstance(event, yaml.CollectionStartEvent):
                open_collections.append((event.anchor, values))
                values += 1
                anchored[event.anchor] = MOST_VALUES  # Until it closes: an alias inside it never ends.
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, before = open_collections.pop()
                anchored[anchor] = values - before
            elif isinstance(event, yaml.ScalarEvent):
                anchored[event.anchor] = size = 1 + len(event.value) // 100
                values += size
            if len(open_collections) > MOST_DEPTH:
                raise self._refusal(event.start_mark, f"nested deeper than the limit of {MOST_DEPTH}; flatten it")
            if values > MOST_VALUES:
                raise self._refusal(event.start_mark, f"expands past the limit of {MOST_VALUES:,} values")

    def _convert(self, node: yaml.Node, shape: Any, where: str) -> Any:
        if shape is str and isinstance(node, yaml.ScalarNode):
            return node.value
        origin, parts = typing.get_origin(shape), typing.get_args(shape)
        if origin in (typing.Union, types.UnionType):
            return None if _is_null(node) else self._convert(node, parts[0], where)
        if shape is Any:
            kinds: dict[type, Any] = {yaml.MappingNode: dict[str, Any], yaml.SequenceNode: list[Any]}
            return "" if _is_null(node) else self._convert(node, kinds.get(type(node), str), where)
        if origin is list:
            items = node.value if isinstance(node, yaml.SequenceNode) else [] if _is_null(node) else [node]
            return [self._convert(item, parts[0], where) for item in items]
        if origin is dict:
            pairs = self._pairs(node, where)
            return {self._convert(k, parts[0], where): self._convert(v, parts[1], k.value) for k, v in pairs}
        if isinstance(shape, type) and issubclass(shape, msgspec.Struct):
            return self._struct(node, shape, where)
        return self._scalar(node, shape, where)

    def _struct(self, node: yaml.Node, shape: type[msgspec.Struct], where: str) -> msgspec.Struct:
        fields = _fields(shape)
        values = {}
        for key, value in self._pairs(node, where):
            name = str(key.value)
            if field := fields.get(name):
                if not _is_null(value):
                    values[field.name] = self._convert(value, field.type, name)
            elif shape.__struct_config__.forbid_unknown_fields or not name.startswith("x-"):
                unknown = f"unknown key '{one_line(name)}'; {suggestion(name, fields)}"
                raise self._refusal(key.start_mark, unknown)
        for field in _required(shape):
            if field.name not in values:
                raise self._refusal(node.start_mark, f"{where} has no '{field.encode_name}'; add it")
        try:
            return shape(**values)
        except ValueError as error:
            raise self._refusal(node.start_mark, f"{where}: {error}") from None

    def _scalar(self, node: yaml.Node, shape: Any, where: str) -> Any:
        if not isinstance(node, yaml.ScalarNode):
            raise self._refusal(node.start_mark, f"{where} takes one value; put it in quotes if it is text")
        text = str(_BOOLEANS.get(node.value.lower(), node.value) if shape is bool else node.value)
        try:
            return msgspec.convert(text, shape, strict=False)
        except msgspec.ValidationError as error:
            origin, parts = typing.get_origin(shape), typing.get_args(shape)
            remedy = str(error).replace(", got `str`", "")
            if origin is Literal:
                remedy = suggestion(text, map(str, parts))
            elif origin is Annotated and parts[1].description:
                remedy = f"it takes {parts[1].description}"
            raise self._refusal(node.start_mark, f"{where} cannot be '{one_line(text, 60)}'; {remedy}") from None

    def _pairs(self, node: yaml.Node, where: str) -> list[tuple[yaml.Node, yaml.Node]]:
        if _is_null(node):
            return []
        if not isinstance(node, yaml.MappingNode):
            raise self._refusal(node.start_mark, f"{where} takes `key: value` pairs")
        merged, own = {}, {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._refusal(key.start_mark, f"a key of {where} is not text; put it in quotes")
            if key.value in own:
                raise self._refusal(key.start_mark, f"'{one_line(str(key.value))}' is given twice; keep one")
            if key.value == "<<":
                merged = {k.value: (k, v) for k, v in self._pairs(value, where)}
            else:
                own[key.value] = (key, value)
        return list((merged | own).values())

    def _refusal(self, mark: Any, cause: str) -> Refusal:
        return Refusal(f"{self.name}:{self._first_line + (mark.line if mark else 0)}: {cause}")


@functools.cache
def _fields(shape: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(shape)}


@functools.cache
def _required(shape: type[msgspec.Struct]) -> list[msgspec.structs.FieldInfo]:
    return [field for field in _fields(shape).values() if field.required]


def _is_plainly_small(text: str) -> bool:
    """Whether the text cannot pass the limits: it is short, has no anchor, and has few signs that open a collection."""
    return len(text) < MOST_VALUES // 10 and "&" not in text and sum(map(text.count, "[{-:?")) < MOST_DEPTH // 2


def _is_null(node: yaml.Node) -> bool:
    return bool(node.tag == "tag:yaml.org,2002:null")
