"""A question that is several questions. If one plan for all of them fails, plan each alone."""

import re

_NEXT = r"(?:,|;|\?|,? and)(?: and)?(?: also)? (?=(?:who|what|which|where|when|how)\b)"
_REFERS_BACK = r"\b(?:it|its|they|their|them|there|he|she|his|her|him|then)\b"


def split_question(question: str) -> list[str]:
    """Its parts; or nothing, if it has only one, or if one of them leans on another."""
    first, *rest = re.split(_NEXT, question.rpartition(": ")[2], flags=re.IGNORECASE)
    if not rest or any(re.search(_REFERS_BACK, part, re.IGNORECASE) for part in rest):
        return []
    return [f"{part[:1].upper()}{part[1:].rstrip('.?')}?" for part in (first, *rest)]
