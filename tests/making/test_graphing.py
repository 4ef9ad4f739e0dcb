import json
from collections import defaultdict

import pytest

from dorobeth import ImpossibleError, Names, OptionError, Text

FIVE = ["Michaela", "Mable", "Margaret", "Harriet", "Sharon"]
LINES = ["we love tea", "they love cake and tea", "we bake very very very good cake and love tea"]


def forks(diagram):
    found = defaultdict(list)
    for arrow in diagram.arrows:
        found[arrow.source].append(arrow)
    return found


def assert_follows_the_model(model, diagram, start=()):
    """Walks every arrow, comparing it with what `probabilities` says after the path so far."""
    paths = {0: list(start)}
    for source, arrows in forks(diagram).items():
        following = model.following(model.joined(paths[source]), start=True)
        expected = dict(following.probabilities)
        assert diagram.nodes[source].context == following.context
        for arrow in arrows:
            paths.setdefault(arrow.target, [*paths[source], arrow.token])
            if arrow.token is None:
                assert diagram.nodes[arrow.target].label == f"{len(expected)} more"
            else:
                assert arrow.probability == pytest.approx(max(expected.values()))
                assert arrow.probability == pytest.approx(expected.pop(arrow.token))
        assert sum(arrow.probability for arrow in arrows) == pytest.approx(1)


def test_the_five_names_are_drawn_whole_with_the_textbooks_odds():
    diagram = Names.from_list(FIVE, classic=True).graph()
    steps = {
        diagram.nodes[source].label: {arrow.token: arrow.percent for arrow in arrows}
        for source, arrows in forks(diagram).items()
    }
    assert diagram.shape == "whole"
    assert steps["start"] == {"m": "60%", "h": "20%", "s": "20%"}
    assert steps["M"] == {"a": "67%", "i": "33%"}
    assert steps["…ha"] == {"r": "67%", "e": "33%"}
    pairs = {name[at : at + 2].lower() for name in FIVE for at in range(len(name) - 1)}
    assert steps.keys() == {"start", "M", "H", "S"} | {f"…{pair}" for pair in pairs}


@pytest.mark.parametrize("order", [0, 1, 2, 4])
@pytest.mark.parametrize("options", [{"whole": True}, {"depth": 5, "branches": 2}])
def test_arrows_are_what_walks_draw(order, options):
    for model in (Names.from_list(FIVE, order=order), Text.from_lines(LINES, order=order)):
        assert_follows_the_model(model, model.graph(**options))


def test_a_tree_grows_from_its_start_to_its_depth():
    names = Names.builtin(part="first")
    diagram = names.graph("dor", depth=2, branches=2)
    assert_follows_the_model(names, diagram, "dor")
    labels = [node.label for node in diagram.nodes if node.kind in ("start", "state")]
    assert [len(label) for label in labels] == [3, 4, 4, 5, 5, 5, 5]
    assert all(label.startswith("Dor") for label in labels)
    assert names.graph().shape == "tree"


def test_a_start_may_stand_anywhere_and_the_temperature_counts():
    names = Names.from_list(FIVE, classic=True)
    assert [a.token for a in names.graph("h", depth=1).arrows] == ["a"]
    diagram = names.graph("a", depth=1, branches=9, anywhere=True, temperature=0.5)
    assert diagram.nodes[0].label == "…a"
    expected = names.probabilities("a", temperature=0.5)
    assert {a.token: a.probability for a in diagram.arrows} == pytest.approx(expected)


def test_a_space_moves_on_to_the_surname():
    names = Names.full(Names.from_list(FIVE), Names.from_list(["Quill"]))
    assert [node.label for node in names.graph("Mable Q", depth=1).nodes] == ["Q", "Qu"]


def test_too_much_or_a_muddle_is_refused():
    names = Names.builtin(part="first")
    with pytest.raises(ImpossibleError, match="Leave out --whole"):
        names.graph(whole=True)
    with pytest.raises(ImpossibleError, match="lower --depth"):
        names.graph(depth=100, branches=1000)
    with pytest.raises(OptionError, match="takes no --from"):
        names.graph("a", whole=True)
    with pytest.raises(OptionError, match='mean "depth"'):
        names.graph(dept=2)


def test_an_unknown_start_is_refused():
    with pytest.raises(ImpossibleError, match='nothing follows "zebra"'):
        Text.from_lines(LINES).graph("we zebra")


def test_the_command_writes_data(run, tmp_path):
    run("graph", "-", "--from", "we", "-o", "g.json", stdin="\n".join(LINES))
    root = json.loads((tmp_path / "g.json").read_text())["nodes"][0]
    assert root == {"id": 0, "kind": "start", "label": "we", "context": ["<s>", "we"]}
    assert ".svg, .dot" in run("graph", "-o", "g.png", status=2).stderr
