"""Whose file is whose. Each LMS writes that into its file names, in a way of its own."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from kit.grading.engine.reading import Unreadable
from kit.grading.files import File
from kit.prefixes import shared_start

_ATTACHMENT = r"(?:_(?P<attempt>\d+)_.|_(?:text|link)\.html$)"
CANVAS = [
    re.compile(rf"(?P<prefix>(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)){_ATTACHMENT}"),
    re.compile(rf"(?P<prefix>(?P<name>.*?)(?P<late>_LATE)?_(?P<id>[1-9]\d*)){_ATTACHMENT}"),
]
MOODLE = re.compile(r"(?P<prefix>(?P<name>.*?)_(?P<id>\d+)_assignsubmission_)(?P<kind>[a-z]+)")
BLACKBOARD = re.compile(
    r"(?P<who>.+?)_attempt_(?P<when>\d{4}(?:-\d\d){5})(?:_.|(?P<receipt>\.txt$))"
)
COURSE_FOLDERS = {"exercises", "notebooks", "solutions"}
PAPERWORK = {".csv", ".xls", ".xlsx", ".md", ".txt"}  # An instructor's own, beside the work.


@dataclass(frozen=True)
class HandedIn:
    file: File
    student: str
    name: str = ""
    attempt: int = 0  # Higher is later. Equal if the download does not say.
    late: bool = False
    feedback_as: str = ""  # The path at which the LMS takes feedback back.


@dataclass
class Learner:
    id: str
    files: list[HandedIn] = field(default_factory=list)


def roster(files: list[File], from_zip: bool = False) -> list[Learner]:
    """The learners in a download, matched by id and never by name."""
    files = _unwrapped(files, from_zip)
    read_name = _layout(files)
    learners: dict[str, Learner] = {}
    for file in files:
        handed_in = read_name(file)
        if handed_in is None and read_name is not _by_place and file.path.suffix == ".ipynb":
            handed_in = _by_place(file)  # Added by hand, beside those that the LMS named.
        if handed_in:
            learners.setdefault(handed_in.student, Learner(handed_in.student)).files.append(
                handed_in
            )
    return [learners[id_] for id_ in sorted(learners)]


def _layout(files: list[File]) -> Callable[[File], HandedIn | None]:
    """The naming that most of the work follows. One odd file name must not decide it."""
    work = [file for file in files if file.path.suffix in (".ipynb", ".zip")] or files
    for read_name in (_moodle, _blackboard(files), _canvas):
        if 2 * sum(read_name(file) is not None for file in work) > len(work):
            return read_name
    return _by_place


def _canvas(file: File) -> HandedIn | None:
    found = next(filter(None, (pattern.match(file.path.parts[0]) for pattern in CANVAS)), None)
    if found is None:
        return None
    attempt = found["attempt"]
    feedback = f"{found['prefix']}_{attempt}_feedback.html" if attempt else ""
    return HandedIn(
        file, found["id"], found["name"], int(attempt or 0), bool(found["late"]), feedback
    )


def _moodle(file: File) -> HandedIn | None:
    top = file.path.parts[0]
    if not (found := MOODLE.match(top)):
        return None
    in_folder = len(file.path.parts) > 1 or file.read is None
    feedback = f"{top}/feedback.html" if in_folder else f"{found['prefix']}file_feedback.html"
    return HandedIn(file, found["id"], found["name"], feedback_as=feedback)


def _blackboard(files: list[File]) -> Callable[[File], HandedIn | None]:
    """Both the assignment and a username may hold underscores, so look at all the names."""
    matches = [(file, found) for file in files if (found := BLACKBOARD.match(file.path.parts[0]))]
    shared = shared_start(*(found["who"] for _, found in matches))
    assignment = shared[: shared.rfind("_") + 1]
    receipts: dict[str, tuple[str, str]] = {}
    for file, found in matches:
        if found["receipt"] and file.read:
            with suppress(Unreadable):
                first_line = file.read()[:500].decode("utf-8-sig", "replace")
                named = re.match(r"\w+: *(.*) \((\S+)\)\s*$", first_line, re.MULTILINE)
                if named and found["who"].endswith(f"_{named[2]}"):
                    receipts[found["who"]] = named[2], named[1]

    def read_name(file: File) -> HandedIn | None:
        if not (found := BLACKBOARD.match(file.path.parts[0])):
            return None
        student, name = receipts.get(found["who"], (found["who"].removeprefix(assignment), ""))
        work = replace(file, read=None) if found["receipt"] else file
        return HandedIn(work, student, name, int(found["when"].replace("-", "")))

    return read_name


def _by_place(file: File) -> HandedIn | None:
    """A folder is a learner, and so is a file that is in no folder."""
    path = file.path
    if len(path.parts) > 1 or file.read is None:
        return HandedIn(file, path.parts[0])
    if path.suffix.lower() in PAPERWORK and ".ipynb" not in path.name:
        return None
    return HandedIn(file, path.stem.removesuffix(".ipynb"))


def _unwrapped(files: list[File], from_zip: bool) -> list[File]:
    """Look inside nbgrader's `submitted`, and inside a folder that only wraps a whole class."""
    tops = {file.path.parts[0] for file in files}
    if "submitted" in tops and (inside := _inside(files, "submitted")):
        return inside
    if len(tops) == 1 and (inside := _inside(files, tops.pop())):
        names = {file.path.parts[0] for file in inside}
        others = {name for name in names - COURSE_FOLDERS if not re.match(r"\d\d_", name)}
        a_class = from_zip and len(others) > 1 and not names & COURSE_FOLDERS
        if _layout(files) is _by_place and (
            a_class or "submitted" in names or _layout(inside) is not _by_place
        ):
            return _unwrapped(inside, from_zip=False)
    return files


def _inside(files: list[File], folder: str) -> list[File]:
    below = [file for file in files if file.path.parts[0] == folder and len(file.path.parts) > 1]
    return [replace(file, path=PurePosixPath(*file.path.parts[1:])) for file in below]
