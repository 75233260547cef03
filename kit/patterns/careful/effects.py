"""Does a tool give a fact, or change something? Its name and description are all we have."""

import re

from kit.tools.base import AnyTool

_READ = "get|find|look|lookup|resolve|search|read|count|fetch|retrieve|show|say|describe"
READS = set(_READ.split("|"))
ACTS = set(
    """add approve archive assign book buy cancel change charge clear close create delete disable
    drop enable erase issue log make mark move open order pay place post print purge refund remove
    renew report request reserve reset restart return revoke run save schedule send set start stop
    submit transfer update wipe write""".split()  # noqa: SIM905
)
_ALSO_NOUNS = set("archive book charge issue log order place post report request schedule".split())  # noqa: SIM905

# "Return the price" asks, and "Return a book" acts.
_ASKS = (
    rf"(?:{_READ}|the|an?|who|what|which|where|when|how|whether)s?(?![a-z])"
    r"|(?:return|list|check|give)s? (?:the|all|how|if|what|which|who|whether)\b"
)
# "Street address of a depot" names a thing. A command has its article sooner.
_NAMES_A_THING = r"(?:(?!(?:an?|the|all|this|to|from)\b)[\w-]+,? ){1,5}(?:of|for) (?:an?|one|the) "


def is_look_up(tool: AnyTool) -> bool:
    """Whether it is described as giving a fact. Code may try only such a tool unasked."""
    name, about = _words_of(tool.name), tool.description.casefold()
    if is_action(tool):
        return False
    if re.match(_ASKS, name[0]) or re.match(_ASKS, about) or name[-1] in READS:
        return True
    first, second, *_ = [*about.split(), "", ""]
    is_verb = first == name[0] or first.removesuffix("s") in ACTS
    return bool(re.match(_NAMES_A_THING, about)) and (not is_verb or second == "of")


def is_action(tool: AnyTool) -> bool:
    """Whether its name has a verb that changes things. Many tools are of neither kind."""
    first, *rest = _words_of(tool.name)
    if first in ACTS:
        return not (first in _ALSO_NOUNS and READS.intersection(rest))  # As in order_search.
    return bool((ACTS - _ALSO_NOUNS).intersection(rest)) and (first not in READS or "or" in rest)


def _words_of(name: str) -> list[str]:
    return [word.casefold() for word in re.findall(r"[A-Z]?[^\WA-Z_]+|[A-Z]+", name)] or [""]
