from kit.course.cases import Check
from kit.course.questions import choice

check = Check(
    points=1,
    names=["why_valid", "still_possible"],
    hints=[
        "In the mask viewer, did the probabilities change, or only which tokens could be picked?",
        "Recall the banana: the reply fitted its schema. What was wrong with it?",
    ],
)

choice(
    check,
    "why_valid",
    "why guided output fits",
    right="C",
    wrong={
        "A": "That is the retry approach. Guided decoding gets there in one request.",
        "B": "The weights do not change: the viewer showed the model still wanting to write prose.",
        "D": "A schema in the prompt is only a request. The viewer's prompt did not mention one.",
    },
)
choice(
    check,
    "still_possible",
    "what can still go wrong",
    right="D",
    wrong={
        "A": "The mask allows no closing brace until every required key is there.",
        "B": "A token that leaves the enum is struck out before it can be picked.",
        "C": "Prose cannot start a valid reply, so it is struck out at the first token.",
    },
)
