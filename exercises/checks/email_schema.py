from typing import Any

from kit.course.cases import Answer, Check

from ._models import word
from ._schemas import accepts, refuses, valid_schema

check = Check(
    points=2,
    names=["send_email"],
    hints=[
        "Run `kit.tool(some_function).definition` for a small function. Yours has that shape.",
        'A list is `{"type": "array", "items": {...}}`. Each limit in the table needs a keyword '
        "from the list under it.",
        "`required` and `additionalProperties` sit beside `properties`, not inside a parameter.",
    ],
)


def schema(answer: Answer) -> dict[str, Any]:
    parameters: dict[str, Any] = answer["send_email"]["parameters"]
    return parameters


def email(**changes: Any) -> dict[str, Any]:
    whole = {"to": [f"{word()}@example.org"], "subject": "Lunch", "body": "At noon?"} | changes
    return {name: value for name, value in whole.items() if value is not ...}


@check.case("it is a tool's definition", why="A definition has a name, a description and a schema.")
def shape(answer: Answer) -> None:
    with answer.trial("send_email", "a dict with name, description and parameters") as trial:
        definition = trial.instance(answer["send_email"], dict)
        trial.require(
            {"name", "description", "parameters"} <= definition.keys(), str([*definition])
        )
        trial.equal(definition["name"], "send_email", "The model calls the tool by this name.")
        parameters = valid_schema(trial, definition["parameters"])
        why = 'The parameters are one "object", with each of the four under "properties".'
        names = set(parameters.get("properties", {}))
        trial.require(names == {"to", "subject", "body", "priority"}, str(sorted(names)), why)


@check.case("good calls are accepted", why="")
def good(answer: Answer) -> None:
    why = "`to` is a list of strings, and `priority` may be left out."
    accepts(answer, schema(answer), email(), why)
    several = email(to=["a@example.org", "b@example.org"], subject="s" * 78)
    accepts(
        answer, schema(answer), several, "Several addresses are fine, and so are 78 characters."
    )
    for priority in ("low", "normal", "high"):
        accepts(
            answer, schema(answer), email(priority=priority), "That is one of the three levels."
        )


@check.case("bad calls are refused", why="")
def bad(answer: Answer) -> None:
    for name in ("to", "subject", "body"):
        refuses(answer, schema(answer), email(**{name: ...}), f"`{name}` belongs in `required`.")
    for arguments, why in [
        (email(to="a@example.org"), "`to` is an array, even for one address."),
        (email(to=[7]), "`items` says what each entry of an array must be."),
        (email(to=[]), "An email to nobody would seem to succeed. See `minItems`."),
        (email(subject=7), "`subject` is a string."),
        (email(body=7), "`body` is a string."),
        (email(subject="s" * 79), "A subject has 78 characters at the most. See `maxLength`."),
        (email(priority=word()), "A description only suggests the levels. `enum` enforces them."),
        (email(bcc="x"), "An invented argument would be lost unseen. See `additionalProperties`."),
    ]:
        refuses(answer, schema(answer), arguments, why)


@check.case(
    "everything is described", why="Names and descriptions are all that the model has to go by."
)
def described(answer: Answer) -> None:
    for name, part in {"the tool": answer["send_email"], **schema(answer)["properties"]}.items():
        with answer.trial(name, "a description") as trial:
            trial.require(str(part.get("description") or "").strip(), "none")
