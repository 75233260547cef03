"""A team's run in lanes: one for each agent, with what it cost."""

from dataclasses import dataclass, field

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from kit.trace import Event
from kit.trace_log import Trace
from kit.widgets.markup import frame, macro
from kit.widgets.output import show
from kit.widgets.plots import AMBER, BLUE, plot_html
from kit.widgets.wording import duration, plural


@dataclass
class Lane:
    """One run of one agent. Its tokens are its own; its time includes waiting for others."""

    name: str
    requests: int = 0
    tokens: int = 0
    seconds: float = 0
    bars: list[tuple[float, float, bool]] = field(default_factory=list)  # Start, length, is a call.


def plot_lanes(trace: Trace) -> None:
    """Bars in different lanes that overlap ran side by side."""
    lanes = lanes_from(trace)
    text = "\n".join(
        f"{a.name}: {plural(a.requests, 'request')}, {a.tokens:,} tokens, {duration(a.seconds)}"
        for a in lanes
    )

    def draw(axes: Axes) -> None:
        for row, lane in enumerate(lanes):
            for start, length, is_call in lane.bars:
                colour, height = (AMBER, 0.2) if is_call else (BLUE, 0.6)
                axes.barh(row, length, height, start, color=colour, edgecolor=colour, linewidth=1.5)
        axes.set_yticks(range(len(lanes)), [lane.name[:30] for lane in lanes])
        axes.use_sticky_edges = False
        axes.set(xlabel="seconds", ylim=(len(lanes) - 0.4, -0.6))
        keys = [Patch(color=BLUE, label="request (thick)"), Patch(color=AMBER, label="call (thin)")]
        axes.figure.legend(handles=keys, loc="outside upper center", ncols=2, fontsize=10)

    picture = plot_html(draw, f"Lanes. {text}", min(1.3 + 0.45 * len(lanes), 30))
    show(text or "No agent ran.", frame(picture + macro("scores.html", "lanes", lanes)))


def lanes_from(trace: Trace) -> list[Lane]:
    """A specialist is named after the tool that called it."""
    starts: dict[int, Event] = {}
    lane_of: dict[int, Lane] = {}  # By span, for every step inside an agent.
    lanes, zero = [], next((event.time for event in trace), 0.0)
    for event in trace:
        step, _, edge = event.kind.partition(".")
        if edge == "start":
            starts[event.span] = event
            if step == "agent":
                caller = starts.get(event.parent)
                named = caller if caller and caller.kind == "tool.start" else event
                lanes.append(Lane(str(named.data.get("name"))))
                lane_of[event.span] = lanes[-1]
            elif event.parent in lane_of:
                lane_of[event.span] = lane_of[event.parent]
        elif edge == "end" and (lane := lane_of.get(event.span)):
            began = starts[event.span].time
            if step == "agent":
                lane.seconds = event.time - began
            elif step in ("model", "tool"):
                lane.bars.append((began - zero, event.time - began, step == "tool"))
            if step == "model":
                lane.requests += 1
                lane.tokens += event.data.get("message", {}).get("usage", {}).get("total_tokens", 0)
    return lanes
