"""Stores notes between runs, and finds the few that match a query for the model to read."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from kit.agents.base import AgentResult
from kit.patterns.guards.truncate import truncated
from kit.patterns.memory_file import transaction
from kit.tools.base import AnyTool
from kit.tools.decorator import tool

LONGEST_NOTE = 100_000  # Characters.
MOST_WORDS = 64  # Words of a query after this many are ignored.
SMALL = set(  # English words that are in nearly every note, and so tell none from another.
    """a about also am an and any are as at be been both but by can could did do does each for from
    get give had has have her here his how i if in into is it its many me much my need no not now
    of on one or our out please she so tell than that the their them then there these they this
    those to us was we were what when where which who whom whose why will with would yes you
    your s t""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Note:
    id: int
    kind: str  # "note", "run", or a kind of your own.
    text: str


class Memory:
    """Notes in the SQLite file at `path`. Several notebooks may use one file at once."""

    def __init__(self, path: str | os.PathLike[str] = "memory.db") -> None:
        self.path = Path(path).resolve()
        len(self)  # This creates the file, or raises now if something is wrong with it.

    def remember(self, text: str, kind: str = "note") -> int:
        """Store `text`, unless it is there already, and return its id."""
        if not text.strip() or len(text) > LONGEST_NOTE:
            raise ValueError(
                f"A note has 1 to {LONGEST_NOTE:,} characters, not {len(text.strip()):,}."
            )
        with transaction(self.path, write=True) as db:
            db.execute("INSERT OR IGNORE INTO notes (kind, text) VALUES (?, ?)", (kind, text))
            found = db.execute("SELECT id FROM notes WHERE kind = ? AND text = ?", (kind, text))
            return int(found.fetchone()[0])

    def remember_run(self, result: AgentResult) -> int:
        """Store what a run was asked, what it called and how it ended."""
        task = next(message.content for message in result.messages if message.role == "user")
        calls = ", ".join(dict.fromkeys(call.signature for call in result.calls)) or "none"
        answered = result.finish_reason == "final_answer"
        end = f"Answer: {result.answer}" if answered else f"No answer: {result.why_unanswered}"
        parts = (
            truncated(part, LONGEST_NOTE // 4) for part in (f"Task: {task}", f"Calls: {calls}", end)
        )
        return self.remember("\n".join(parts), "run")

    def recall(self, query: str, limit: int = 3) -> list[Note]:
        """The notes that share the most, and the rarest, words with `query`. Any text will do."""
        found = list(dict.fromkeys(re.findall(r"[^\W_]+", query.lower())))
        keywords = [word for word in found if word not in SMALL] or found
        # Quote each word, or SQLite would read OR, NEAR and * as search syntax.
        match = " OR ".join(f'"{word}"' for word in keywords[:MOST_WORDS])
        if not match or limit < 1:
            return []
        with transaction(self.path) as db:
            rows = db.execute(
                "SELECT id, kind, notes.text FROM search JOIN notes ON id = search.rowid "
                "WHERE search MATCH ? ORDER BY rank, id DESC LIMIT ?",
                (match, limit),
            )
            return [Note(*row) for row in rows]

    def forget(self, note_id: int) -> bool:
        """Delete a note. Says whether there was one."""
        with transaction(self.path, write=True) as db:
            return bool(db.execute("DELETE FROM notes WHERE id = ?", (note_id,)).rowcount)

    def as_tool(self, limit: int = 3) -> AnyTool:
        """Make the tool `recall`, so that the model chooses when to search, and for what."""

        def recall(query: str) -> str:
            """Search the notes and past runs for some words."""
            notes = [truncated(note.text, 1000) for note in self.recall(query, limit)]
            return "\n".join(notes) or "No note has any of those words."

        return tool(recall, read_only=True)

    def __len__(self) -> int:
        with transaction(self.path) as db:
            return int(db.execute("SELECT count(*) FROM notes").fetchone()[0])

    def __repr__(self) -> str:
        return f"<Memory in {self.path.name}>"
