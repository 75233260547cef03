from collections import Counter

import pytest

import kit
from kit import ScriptedLLM, ToolCall
from kit.course.models.scorecard import verdict
from kit.evaluation.attempt import attempt
from kit.evaluation.results import Results
from kit.evaluation.runner import find_agent
from kit.evaluation.scoring import mentions, path_is_right
from kit.evaluation.summary import rate
from kit.evaluation.tasks import HALVES, Task, load_tasks, sample
from kit.patterns.careful.agent import DEFAULT
from kit.trace import Event
from tests.support.notebooks import ROOT

NAMED = {
    "careful-no-review": DEFAULT - {"review"},
    "careful-with-reflection": DEFAULT | {"reflection"},
    "careful-only-plans-repair": {"plans", "repair"},
}
GOOD = '{"id": "a", "question": "Größe?", "expect": [5]}'


def test_the_suite_has_equal_kinds_and_halves_that_share_no_domain():
    tuning, testing = map(load_tasks, HALVES)
    for half in (tuning, testing):
        assert sorted(Counter(task.kind for task in half).values()) == [8] * 5
    assert not {t.tools[0] for t in tuning} & {t.tools[0] for t in testing}
    assert Counter(task.kind for task in sample(tuning, 15)) == dict.fromkeys(
        {t.kind for t in tuning}, 3
    )


@pytest.mark.parametrize(
    ("answer", "wanted", "found"),
    [
        ("About 3,140 people.", "3140", True),
        ("It is $6.150", "6.15", True),
        ("ORA  VENN's ship", "Ora Venn", True),
        ("231°C", "231", True),
        ("3130", "13", False),
        ("6.15", "6", False),
        ("It is -5.", "5", False),
        ("Romeo", "Rome", False),
    ],
)
def test_an_answer_is_matched_by_whole_words_and_by_value(answer, wanted, found):
    assert mentions(answer, wanted) is found


NEGATIVE = [
    *("-3", "It is −3.", "It is –3.", "－3", "‑3", "-$3", "−€ 3", "$-3", "-US$3", r"$-\$3$"),
    *("_-3_", "**-3**", "(-3)", "x=-3", "-5 to -3", "-5--3", "-5–−3", "-3–5", "是-3度", "-3.0°C"),
]
POSITIVE = [
    *("+3", "1-3", "1–3", "$1-$3", "1%-3%", "1€-3€", "1°-3°", "B-03", "B‑03", "2031-03-09"),
    *("- 3 apples", "the sum—3", "the sum--3", "5 - 3", "f(x)-3", "9 a.m.-3 p.m."),
]


@pytest.mark.parametrize("answer", NEGATIVE + POSITIVE)
def test_a_dash_is_a_sign_only_where_it_joins_nothing(answer):
    negative = answer in NEGATIVE
    assert (mentions(answer, "-3"), mentions(answer, "3")) == (negative, not negative)


@pytest.mark.parametrize(
    ("given", "wanted", "same"),
    [
        ("−3", -3, True),
        ("b04", "B-04", True),
        (1e-5, "0.00001", True),
        ("-.5", -0.5, True),
        ("−3", 3, False),
        ("-$3", "$3", False),
        ([1, -3], [1, 3], False),
        ({"t": -3}, {"t": 3}, False),
        ("x+3", "x-3", False),
        ("5 + 3", "5 - 3", False),
        (1e-20, 1e20, False),
    ],
)
def test_an_argument_keeps_its_sign(given, wanted, same):
    calls = [{"tool": "f", "arguments": {"x": wanted}}]
    made = Event("tool.start", 1, 0, 0, {"name": "f", "arguments": {"x": given}})
    assert path_is_right(Task(id="a", question="?", unanswerable=True, calls=calls), [made]) is same


@pytest.fixture(scope="module")
def suite():
    return [task for half in HALVES for task in load_tasks(half)]


CAPTAIN = ToolCall(tool_name="captain_of", arguments={"ship": "brine queen"})


@pytest.mark.parametrize(
    ("id_", "replies", "outcome"),
    [
        ("harbour-01", [CAPTAIN, "Tomas Elk."], "solved"),
        ("harbour-01", ["Tomas Elk."], "wrong_path"),
        ("harbour-01", [CAPTAIN, "Captain Nemo."], "wrong"),
        ("harbour-01", ["I couldn’t find that."], "could_not"),
        ("harbour-01", [CAPTAIN] * 10, "could_not"),
        ("harbour-01", [ZeroDivisionError()], "failed"),
        ("harbour-08", [CAPTAIN, "Tomas Elk."], "wrong"),
        ("harbour-09", [CAPTAIN, "Rome."], "wrong_path"),
    ],
)
async def test_outcomes(suite, id_, replies, outcome):
    task = next(task for task in suite if task.id == id_)
    assert (await attempt(task, kit.LLMAgent, ScriptedLLM(replies)))[0].outcome == outcome


def test_the_interval_matches_published_values():
    # Newcombe (1998), "Two-sided confidence intervals for the single proportion", table I.
    for count, total, low, high in [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611)]:
        found = rate(count, total)
        assert (found.low, found.high) == pytest.approx((low, high), abs=5e-5)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("{", "not JSON"),
        ("[1]", "one JSON object"),
        (GOOD, "already taken"),
        ('{"id": "b", "question": "?"}', "expect"),
        ('{"id": "b", "question": "?", "expect": [""]}', "expect.0"),
        ('{"id": "b", "question": "?", "expects": ["x"]}', "expects"),
        ('{"id": "b", "question": "?", "expect": ["x"], "tools": ["no.py"]}', "no.py cannot"),
        ('{"id": "b", "question": "?", "expect": ["x"], "calls": [{"tool": "f"}]}', "'f'"),
        ('{"format": "kit-tasks", "version": 2}', "newer"),
    ],
)
def test_a_malformed_file_is_refused_by_line(tmp_path, line, words):
    (path := tmp_path / "tasks.jsonl").write_text(f"{GOOD}\n\n{line}\n", "utf-8")
    with pytest.raises(kit.KitError, match=f"line 3: .*{words}"):
        load_tasks(path)


def test_a_file_as_editors_save_it(tmp_path):
    (path := tmp_path / "tasks.jsonl").write_text(GOOD + "\r\n\r\n", "utf-8-sig")
    assert [(t.question, t.expect) for t in load_tasks(path)] == [("Größe?", ["5"])]
    for encoding in ("utf-16", "cp1252"):
        path.write_text(GOOD, encoding)
        with pytest.raises(kit.KitError, match="line 1: this is not UTF-8"):
            load_tasks(path)


@pytest.mark.parametrize(
    ("name", "tasks"),
    [("sample", "testing"), ("blind", ROOT / "tests/benchmarks/tasks/blind/tasks.jsonl")],
    ids=["sample", "blind"],
)
def test_the_published_results_are_for_the_tasks_as_they_are(name, tasks):
    prints = {task.fingerprint for task in load_tasks(tasks)}
    for series in Results.load(ROOT / f"notebooks/results/{name}.json").series:
        assert {a.fingerprint for a in series.attempts} <= prints


def test_a_model_is_judged_against_the_one_behind_the_recordings():
    series = Results.load(ROOT / "notebooks/results/sample.json").of("careful")
    assert verdict(series).startswith("Good enough")
    for each in series.attempts[2:]:
        each.outcome = "wrong"
    assert verdict(series).startswith("Too weak")


def test_agents_by_name():
    on = {name: find_agent(name)(ScriptedLLM([]), []).techniques for name in NAMED}
    assert on == NAMED
    with pytest.raises(kit.KitError, match="no agent 'careful-only-luck'"):
        find_agent("careful-only-luck")


def test_results_are_saved_under_a_name_as_they_are_loaded(tmp_path):
    results = Results.load(ROOT / "notebooks/results/blind.json")
    results.save(name := str(tmp_path / "copy.json"))
    assert Results.load(name) == results
