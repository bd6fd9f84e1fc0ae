from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from d6.powers import Catalogue, Power
from powers.catalogue import built_in
from powers.tree.chain import chain
from powers.tree.chart import BOX_HEIGHT, BOX_WIDTH, chart
from powers.tree.graph import Columns, reduced
from powers.tree.selection import Tree


def catalogue_of(**requires):
    return Catalogue(Power(name=name, skills=("sense",), requires=tuple(each)) for name, each in requires.items())


@st.composite
def catalogues(draw):
    names = draw(st.permutations("ABCDEFGHIJKL"))[: draw(st.integers(0, 12))]
    earlier = (st.lists(st.sampled_from(names[:i]), max_size=4) if i else st.just([]) for i in range(len(names)))
    return catalogue_of(**{name: draw(each) for name, each in zip(names, earlier, strict=True)})


def chains(graph):
    catalogue = catalogue_of(**graph)
    return {name: set(catalogue.prerequisites(name)) for name in catalogue}


@settings(max_examples=40)
@given(catalogues())
def test_the_reduction_keeps_every_chain_and_no_line_that_it_could_do_without(catalogue):
    graph = reduced(catalogue)
    assert chains(graph) == {name: set(catalogue.prerequisites(name)) for name in catalogue}
    for name, required in graph.items():
        for each in required:
            assert chains({**graph, name: set(required) - {each}}) != chains(graph)


def assert_well_drawn(catalogue):
    drawn = chart(catalogue)
    boxes = {box.name: box for box in drawn.boxes}
    assert sorted(box.name for box in drawn.boxes) == sorted(catalogue)
    assert all(0 < box.x < drawn.width - BOX_WIDTH and 0 < box.y < drawn.height - BOX_HEIGHT for box in drawn.boxes)
    assert all(abs(a.x - b.x) > BOX_WIDTH or abs(a.y - b.y) > BOX_HEIGHT for a, b in combinations(drawn.boxes, 2))
    assert all(boxes[line.source].x < boxes[line.target].x for line in drawn.lines)


@settings(max_examples=40)
@given(catalogues())
def test_any_catalogue_is_drawn_from_left_to_right_with_no_box_on_another(catalogue):
    assert_well_drawn(catalogue)


def test_the_built_in_catalogue_is_drawn_once_with_every_name_in_full():
    assert_well_drawn(built_in())
    assert chart(built_in()) is chart(Catalogue(built_in().values()))
    assert all(" ".join(box.lines) == box.name for box in chart(built_in()).boxes)


def test_untangling_removes_three_quarters_of_the_built_in_crossings():
    columns = Columns(reduced(built_in()))
    in_name_order = columns.crossings()
    columns.reduce_crossings()
    assert columns.crossings() < in_name_order / 4


def test_lines_that_need_not_cross_do_not():
    columns = Columns(reduced(catalogue_of(A="", B="", C="", X="C", Y="AC", Z="AB", Q="Z", R="X")))
    assert columns.crossings()
    columns.reduce_crossings()
    assert columns.crossings() == 0


@settings(max_examples=40)
@given(catalogues())
def test_a_trail_can_be_learned_from_the_top_and_no_line_runs_through_a_strangers_stop(catalogue):
    graph = reduced(catalogue)
    for goal in catalogue:
        dots = {dot.name: dot for dot in chain(catalogue, goal).dots}
        assert dots.keys() == {goal, *catalogue.prerequisites(goal)}
        for dot in dots.values():
            for required in graph[dot.name]:
                assert dots[required].y < dot.y
                assert not any(other.x == dot.x and dots[required].y < other.y < dot.y for other in dots.values())


def test_choosing_a_power_lights_what_comes_before_it_and_after_it():
    tree = Tree(built_in(), built_in()["Life Sense"])
    lights = [tree.highlight(name) for name in ("Life Detection", "Life Sense", "Force Harmony", "Danger Sense")]
    assert lights == ["before", "before", "after", "aside"]
    assert tree.highlight("Life Sense", "Farseeing") == "after"
    assert tree.highlight("Life Detection", "Danger Sense") == "aside"


def test_the_public_tree_needs_no_account_and_shrugs_off_an_unknown_power(client):
    assert 'href="/powers/tree/"' in client.get("/powers/").text
    assert "Builds on 4 powers" in client.get("/powers/tree/?power=Force+Harmony").text
    assert "Choose a power" in client.get("/powers/tree/?power=%00juggling").text
