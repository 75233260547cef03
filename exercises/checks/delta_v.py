import math

from kit.course.cases import Answer, Check, fresh
from kit.tools.base import AnyTool

from ._tools import call_tool, require_started

check = Check(
    points=2,
    names=["hohmann"],
    hints=[
        "The formula takes distances from the body's centre. What is the tool given?",
        "Write `speed(r, a)` once. A circular orbit has `a = r`, and the transfer has "
        "`a = (r1 + r2) / 2`.",
        "Each burn is `abs(speed(r, transfer) - speed(r, r))`: one at `r1`, and one at `r2`.",
    ],
)

BODIES = {"earth": (398_600.4, 6371.0), "moon": (4902.8, 1737.4), "mars": (42_828.4, 3389.5)}


def burns(low: float, high: float, mu: float) -> tuple[float, float]:
    first = math.sqrt(mu / low) * (math.sqrt(2 * high / (low + high)) - 1)
    return abs(first), abs(math.sqrt(mu / high) * (1 - math.sqrt(2 * low / (low + high))))


async def transfers(answer: Answer, start: int, end: int, body: str) -> None:
    mu, radius = BODIES[body]
    first, second = burns(radius + start, radius + end, mu)
    given = f"from_km={start}, to_km={end}, body={body!r}"
    with answer.trial(given, f"{first + second:.2f}") as trial:
        hohmann = answer["hohmann"]
        trial.require(isinstance(hohmann, AnyTool), repr(hohmann), "Keep `@kit.tool` above it.")
        result = require_started(
            trial, await call_tool(trial, hohmann, from_km=start, to_km=end, body=body)
        )
        try:
            got = float(result.text)
        except ValueError:
            trial.fail(result.text, "Return one number: the total, in km/s.")
        slips = {
            first: "That is only the first burn. A second one is needed to stay in the new orbit.",
            sum(burns(start, end, mu)): "Add the body's radius: altitudes start at the ground.",
        }
        # Either slip shows at Earth, which comes first. Elsewhere a match would be chance.
        matching = (why for slip, why in slips.items() if abs(got - slip) < 0.006)
        why = next(matching, "") if body == "earth" else ""
        trial.require(abs(got - first - second) < 0.006, result.text, why)


@check.case("it leaves a low Earth orbit", why="Add the two changes of speed.")
async def earth(answer: Answer) -> None:
    await transfers(answer, 300, 384_400, "earth")
    await transfers(answer, fresh.randint(200, 900), fresh.randint(9000, 40_000), "earth")


@check.case("it works at other bodies", why="Take both mu and the radius from `BODIES[body]`.")
async def others(answer: Answer) -> None:
    for body in ("moon", "mars"):
        await transfers(answer, fresh.randint(100, 400), fresh.randint(5000, 17_000), body)


@check.case("coming down costs as much as going up", why="Braking burns fuel too: use `abs`.")
async def down(answer: Answer) -> None:
    await transfers(answer, fresh.randint(9000, 17_000), fresh.randint(200, 400), "mars")


@check.case("an orbit below ground is an error", why="A number for nonsense would be believed.")
async def below(answer: Answer) -> None:
    for start, end in [(-100, 500), (500, -100)]:
        with answer.trial(f"from_km={start}, to_km={end}", "a result with error=True") as trial:
            result = await call_tool(
                trial, answer["hohmann"], from_km=start, to_km=end, body="moon"
            )
            trial.require(result.error, result.text)
