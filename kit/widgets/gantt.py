"""Where the time of a run went: one bar for each request and each call."""

from collections.abc import Mapping

from matplotlib.axes import Axes

from kit.trace_log import Trace
from kit.widgets.cards import ModelCard, ToolCard
from kit.widgets.plots import AMBER, BLUE, plot
from kit.widgets.timeline import cards_from
from kit.widgets.wording import duration


def plot_timeline(traces: Trace | Mapping[str, Trace]) -> None:
    """Plot one trace, or several by name on one time axis. Bars that overlap ran side by side."""
    named = traces if isinstance(traces, Mapping) else {"run": traces}
    bars: list[tuple[str, float, float, bool] | str] = []
    totals = []
    for name, trace in named.items():
        cards = [card for card in cards_from(trace) if isinstance(card, ModelCard | ToolCard)]
        end = 0.0
        bars.append(name)
        for card in cards:
            label = card.call.text[:40] if isinstance(card, ToolCard) else f"request {card.number}"
            start, seconds = card.started - cards[0].started, card.seconds or 0
            bars.append((label, start, seconds, isinstance(card, ToolCard)))
            end = max(end, start + seconds)
        totals.append(f"{name}: {duration(end)}")

    def draw(axes: Axes) -> None:
        for row, bar in enumerate(bars):
            if not isinstance(bar, str):
                colour = AMBER if bar[3] else BLUE
                # The edge keeps a step that took no time visible.
                axes.barh(row, bar[2], left=bar[1], color=colour, edgecolor=colour, linewidth=2)
        axes.set_yticks(range(len(bars)), [b if isinstance(b, str) else b[0] for b in bars])
        for label, bar in zip(axes.get_yticklabels(), bars, strict=True):
            label.set_fontweight("bold" if isinstance(bar, str) else "normal")
        axes.tick_params(axis="y", length=0)
        axes.set_xlim(left=-0.02 * axes.get_xlim()[1])  # Or the axis would hide a mark at 0.
        axes.set(xlabel="seconds", ylim=(len(bars) - 0.4, -0.6))

    plot(draw, "Timeline. " + "; ".join(totals), height=min(0.9 + 0.27 * len(bars), 30))
