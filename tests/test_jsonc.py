import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majordomus.errors import Refusal
from majordomus.jsonc.document import Document

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=8,
)


@given(values, st.sampled_from([None, 2, "\t"]), st.booleans())
def test_it_reads_what_json_writes(value, indent, ascii_only):
    assert Document(json.dumps(value, indent=indent, ensure_ascii=ascii_only), "f").root.value == value


@given(st.text('{}[]":, \n1e-tru/*\\', max_size=14))
def test_it_accepts_exactly_what_json_accepts(text):
    try:
        expected = [json.loads(text)]
    except ValueError:
        expected = []
    try:
        assert [Document(text, "f", "json").root.value] == expected
    except Refusal:
        assert not expected


@pytest.mark.parametrize(
    "text",
    [
        '{"a":1}',
        '{\n\t"a": 1e+5 // why\n}\n',
        '{\r\n  "a": 1,\r\n}',
        '{ /* c */ "a": [1] /* d */ }',
        '\ufeff{\n"a": "//"\n// end\n}',
    ],
)
def test_removing_what_was_appended_gives_back_the_bytes(text):
    document = Document(text, "f", "lenient")
    document.append(document.root, "ours", {"x": ["y" * 90]})
    assert document.root.value == {**Document(text, "f", "lenient").root.value, "ours": {"x": ["y" * 90]}}
    document.remove(document.root, document.root.member("ours"))
    assert document.text == text


def test_removing_never_comments_out_what_follows():
    document = Document('{"a": 1, // note\n "ours": 2, "b": 3}', "f")
    document.remove(document.root, document.root.member("ours"))
    assert document.root.value == {"a": 1, "b": 3}


@pytest.mark.parametrize(("text", "cause"), [("[" * 10**5, "f:1: nested deeper"), ('{\n"a": 1,\n}', "f:2: .*trailing")])
def test_a_refusal_names_the_line(text, cause):
    with pytest.raises(Refusal, match=cause):
        Document(text, "f")


@given(values, st.sampled_from([None, 2]))
def test_a_comment_at_the_end_moves_nothing(value, indent):
    def places(node):
        return node.value, node.key, node.first, node.start, node.end, node.comma, [*map(places, node.children)]

    text = json.dumps(value, indent=indent)
    assert places(Document(text, "f").root) == places(Document(f"{text} // end", "f").root)


def test_the_limit_of_depth_holds_for_plain_json():
    assert Document("[" * 64 + "]" * 64, "f").root.children
    with pytest.raises(Refusal, match="nested deeper"):
        Document("[" * 65 + "]" * 65, "f")
