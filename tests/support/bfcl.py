"""Writes small files of our own in the format of the Berkeley Function Calling Leaderboard."""

import json

BOOK = {
    "name": "ferry.book",
    "description": "Book a crossing.",
    "parameters": {
        "type": "dict",
        "properties": {
            "from": {"type": "string", "description": "The port."},
            "seats": {"type": "integer"},
            "tide": {"type": "float"},
            "pets": {"type": "boolean"},
            "stops": {"type": "array", "items": {"type": "string"}},
            "at": {"type": "tuple", "items": {"type": "float"}},
            "car": {"type": "dict", "properties": {"type": {"type": "string"}}},
            "bags": {"type": "array", "items": {"type": "dict"}},
            "note": {"type": "any"},
        },
        "required": ["from", "seats"],
    },
}


def write_bfcl(folder, category, *keys):
    """A file with one task for each key. A key lists the allowed values of each call."""
    name = f"BFCL_v4_{category}.json"
    asked = {"question": [[{"role": "user", "content": "Book it."}]], "function": [BOOK]}
    ids = [{"id": f"{category}_{n}"} for n in range(len(keys))]
    (folder / name).write_text("\n".join(json.dumps(id_ | asked) for id_ in ids))
    if category != "irrelevance":
        (folder / "possible_answer").mkdir(exist_ok=True)
        truths = [{"ground_truth": [{BOOK["name"]: call} for call in key]} for key in keys]
        rows = (json.dumps(id_ | truth) for id_, truth in zip(ids, truths, strict=True))
        (folder / "possible_answer" / name).write_text("\n".join(rows))
    return folder / name
