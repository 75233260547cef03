import pytest

import kit
from kit import ScriptedLLM, ToolCall
from kit.evaluation.attempt import attempt
from kit.evaluation.tasks import load_tasks
from tests.support.bfcl import write_bfcl

NEEDED = {"from": ["St. Ann's", "SA"], "seats": [2]}
GIVEN = {"from": "SA", "seats": 2}
OUT = object()


async def solves(path, *calls):
    reply = [ToolCall(tool_name="ferry_book", arguments=call) for call in calls] or "No."
    scored, _ = await attempt(load_tasks(path)[0], kit.LLMAgent, ScriptedLLM([reply]))
    assert scored.outcome != "failed", scored.finish_reason
    return scored.solved


@pytest.mark.parametrize(
    ("name", "allowed", "right", "wrong"),
    [
        ("from", NEEDED["from"], ['st ann"s', "S-A"], ["St Anns", "", ["SA"], None, OUT]),
        ("seats", [1, ""], [1], [-1, 1.0, "1", True, "", OUT]),  # The schema requires it.
        ("tide", [-3.0, ""], [-3, -3.0, OUT], [3, "-3", "", []]),
        ("tide", [3], [3, 3.0], [-3, OUT]),
        ("pets", [True], [True], [1, "true", False]),
        ("stops", [["Elm", "Oak"], ""], [["elm", "OAK"], []], [["Oak", "Elm"], ["Elm"], "Elm"]),
        ("stops", ["my_stops"], ["my_stops"], ["mystops", ["my_stops"]]),
        ("at", [[1.0, -2.5]], [[1, -2.5]], [[1, 2.5], [-2.5, 1], [True, -2.5]]),
        (
            "car",
            [{"type": ["van", "bus"], "tons": [2, ""]}],
            [{"type": "Bus"}, {"type": "van", "tons": 2}],
            [{}, {"type": ["van"]}, {"type": "van", "tons": -2}, {"type": "van", "x": 1}],
        ),
        (
            "bags",
            [[{"kg": [5]}, {"kg": [7]}]],
            [[{"kg": 5}, {"kg": 7}]],
            [[{"kg": 7}, {"kg": 5}], [{"kg": 5}]],
        ),
        ("note", ["a b", ""], ["AB", "", OUT], [1]),
        ("unknown", [1, ""], [OUT], [1]),  # The key lists it, and the schema does not.
    ],
)
async def test_the_leaderboards_rules_for_a_value(tmp_path, name, allowed, right, wrong):
    path = write_bfcl(tmp_path, "simple_python", [NEEDED | {name: allowed}])
    for values, solved in ((right, True), (wrong, False)):
        for value in values:
            given = {k: v for k, v in (GIVEN | {name: value}).items() if v is not OUT}
            assert await solves(path, given) is solved, value


async def test_exactly_the_expected_calls_in_any_order(tmp_path):
    path = write_bfcl(tmp_path, "parallel", [NEEDED | {"seats": [2, 3]}, NEEDED])
    two, three = GIVEN, GIVEN | {"seats": 3}
    assert await solves(path, two, three) and await solves(path, three, two)
    for calls in ([], [two], [three, three], [two, three, two], [two | {"pets": True}, three]):
        assert not await solves(path, *calls)


async def test_irrelevance_needs_no_answers_and_any_call_is_wrong(tmp_path):
    path = write_bfcl(tmp_path, "irrelevance", [])
    assert await solves(path)
    assert not await solves(path, GIVEN) and not await solves(path, None)


def test_the_model_is_offered_json_schema_and_a_name_with_no_dot(tmp_path):
    [task] = load_tasks(write_bfcl(tmp_path, "multiple", [NEEDED]))
    schema = task.load_tools()["ferry_book"].parameters_json_schema
    parts = schema["properties"]
    assert (task.kind, task.question, schema["type"]) == ("multiple", "Book it.", "object")
    assert parts["at"] == {"type": "array", "items": {"type": "number"}} and parts["note"] == {}
    assert parts["car"] == {"type": "object", "properties": {"type": {"type": "string"}}}


@pytest.mark.parametrize(
    "category", ["multi_turn_base", "simple_java", "live_simple", "format_sensitivity"]
)
def test_another_category_is_refused_by_name(tmp_path, category):
    with pytest.raises(kit.KitError, match=f"category '{category}'.*simple_python"):
        load_tasks(write_bfcl(tmp_path, category, [NEEDED]))


def test_files_that_were_joined_keep_each_tasks_category(tmp_path):
    parts = write_bfcl(tmp_path, "irrelevance", []), write_bfcl(tmp_path, "multiple", [NEEDED])
    parts[1].write_text("\n".join(part.read_text() for part in parts))
    found = [(task.kind, len(task.calls)) for task in load_tasks(parts[1])]
    assert found == [("irrelevance", 0), ("multiple", 1)]


def test_trouble_with_the_answers_is_named(tmp_path):
    path = write_bfcl(tmp_path, "multiple", [NEEDED], [NEEDED])
    key = tmp_path / "possible_answer" / path.name
    first = key.read_text().splitlines()[0]
    with pytest.raises(kit.KitError, match="holds answers"):
        load_tasks(key)
    for text, words in [
        (first, r"line 2: .* has no answer for 'multiple_1'"),
        (first + '\n{"id": "multiple_1"}', r"possible_answer.*line 2: ground_truth"),
    ]:
        key.write_text(text)
        with pytest.raises(kit.KitError, match=words):
            load_tasks(path)
    key.unlink()
    with pytest.raises(kit.KitError, match=r"missing: there is no .*possible_answer"):
        load_tasks(path)
