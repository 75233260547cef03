"""A run as training text: what the model only reads, and the tokens that it is taught to write."""

from kit.errors import KitError
from kit.prefixes import shared_start
from kit.trace_log import Trace
from kit.widgets.cards import ModelCard
from kit.widgets.markup import frame, macro
from kit.widgets.output import show
from kit.widgets.timeline import cards_from


def show_training_text(trace: Trace) -> None:
    """For each request of a watched run: the real prompt, then the reply's tokens, marked."""
    prompts = {event.span: event.data["text"] for event in trace if event.kind == "model.prompt"}
    spans = [event.span for event in trace if event.kind == "model.start"]
    cards = [card for card in cards_from(trace) if isinstance(card, ModelCard)]
    samples, earlier = [], ""
    for span, card in zip(spans, cards, strict=True):
        if span in prompts and card.response:
            tokens = [e["token"] for c in card.response["chunks"] for e in c.get("logprobs") or []]
            shared = shared_start(earlier, prompts[span])
            samples.append((card, len(shared), prompts[span][len(shared) :], tokens))
            earlier = prompts[span]
    if not samples:
        raise KitError("This trace holds no prompts. Run a real model inside `with kit.watch():`.")
    text = "\n\n".join(f"{prompt}[[{''.join(tokens)}]]" for _, _, prompt, tokens in samples)
    show(text, frame(macro("tokens.html", "training", samples)))
