"""Where the plan's drawing puts its boxes and arrows."""

import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majordomus.views.graph_layout import HEIGHT, WIDTH, lay_out


def reached(links, start):
    found = {start}
    while more := {other for one, other in links if one in found} - found:
        found |= more
    return found


def assert_drawn_whole_and_clear(links):
    drawings = lay_out(links)
    boxes = sorted(box for drawing in drawings for box in drawing.boxes)
    assert boxes == sorted({box for link in links for box in link})
    drawn = [link for drawing in drawings for link in drawing.routes]
    assert all(reached(drawn, box) == reached(links, box) for box in boxes)
    for width, height, corners, routes in drawings:
        assert all(0 <= x <= width - WIDTH and 0 <= y <= height - HEIGHT for x, y in corners.values())
        assert all(a[0] != b[0] or abs(a[1] - b[1]) >= HEIGHT for a, b in combinations(corners.values(), 2))
        for (start, end), route in routes.items():
            assert (route[0][1], route[-1][1]) == (corners[start][1] + HEIGHT // 2, corners[end][1] + HEIGHT // 2)
            assert route[0][0] < route[-1][0] or start in reached(links, end), "only a cycle points left"
            for x, y in route[1:-1]:
                assert not any(x == left and top <= y <= top + HEIGHT for left, top in corners.values())


@given(st.lists(st.tuples(st.integers(1, 14), st.integers(1, 14)).filter(lambda link: link[0] != link[1]), max_size=30))
def test_any_graph_is_drawn_whole_and_nothing_covers_a_box(links):
    assert_drawn_whole_and_clear(links)


@pytest.mark.parametrize("seed", range(5))
def test_a_hundred_tasks_are_drawn_clear(seed):
    chance = random.Random(seed)
    links = {(chance.randrange(max(0, task - 15), task), task) for task in range(1, 100) for _ in range(2)}
    assert_drawn_whole_and_clear(links)


def test_a_cycle_is_drawn_with_one_arrow_back():
    (drawing,) = lay_out([(1, 2), (2, 3), (3, 1)])
    assert [link for link, route in drawing.routes.items() if route[0] > route[-1]] == [(3, 1)]


def test_groups_are_apart_and_an_implied_link_is_left_out():
    chain, pair = lay_out([(1, 2), (2, 3), (1, 3), (8, 9)])
    assert (sorted(chain.routes), list(pair.routes)) == ([(1, 2), (2, 3)], [(8, 9)])
    assert len({y for _, y in chain.boxes.values()}) == 1


def test_links_that_need_not_cross_do_not():
    (drawing,) = lay_out([(1, 6), (2, 5), (3, 4), (4, 7), (5, 7), (6, 7)])
    by_height = sorted(drawing.boxes, key=lambda box: drawing.boxes[box][1])
    assert [7 - box for box in by_height if box <= 3] == [box for box in by_height if 4 <= box <= 6]
