"""Check one answer: run its exercise's cases in order, and report the first that fails."""

import inspect
import linecache
import traceback
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from kit.course.cases import Answer, Check, Mistake, Trial
from kit.course.catalog import CheckError, Course
from kit.course.limits import Limit, LimitedRun, Stack
from kit.course.report import Failure, Report, Status, clip

OVERRAN = "your code finishes"


def run_check(exercise_id: str, namespace: Mapping[str, Any], course: Course) -> Report:
    """Judge the answer in `namespace`. Nothing is shown, and no progress is recorded.

    Whatever the answer does ends in a report. A fault in the check itself raises `CheckError`.
    """
    check = course.exercise(exercise_id).check
    if not check.parts:
        return _run(exercise_id, check, namespace)
    reports = []
    for part, points in check.parts.items():  # Each runs, whatever became of those before it.
        cases = [case for case in check.cases if case.part == part]
        alone = replace(check, points=points, cases=cases, parts={})
        reports.append(_run(exercise_id, alone, namespace))
    return Report.of_parts(reports)


def _run(exercise_id: str, check: Check, namespace: Mapping[str, Any]) -> Report:
    attempt = _Attempt(exercise_id, check, Answer(namespace))
    run = LimitedRun(attempt.run_cases)
    limit = run.run(check.cpu_seconds, check.wall_seconds)
    status: Status = "passed"
    failure = None
    if limit:
        status, failure = "failed", attempt.overran(limit, run)
    elif run.error is not None:
        mistake = attempt.mistake_behind(run.error)
        status = "not_started" if mistake.unstarted and not attempt.passed else "failed"
        failure = attempt.failure(mistake)
    return Report(
        exercise=exercise_id,
        status=status,
        points=0 if failure else check.points,
        max_points=check.points,
        failure=failure,
        cases_passed=attempt.passed,
        cases=len(check.cases),
        printed=clip(run.printed.rstrip()),
    )


@dataclass
class _Attempt:
    """An answer on its way through a check's cases."""

    exercise_id: str
    check: Check
    answer: Answer
    passed: int = 0

    async def run_cases(self) -> None:
        for case in self.check.cases:
            self.answer.current = Trial()
            running = case.run(self.answer)
            if inspect.isawaitable(running):
                await running
            self.passed += 1

    def failure(self, mistake: Mistake) -> Failure:
        case, trial = self.check.cases[self.passed], mistake.trial
        return Failure(
            title=case.title,
            given=trial.given,
            expected=trial.expected,
            got=mistake.got,
            why=mistake.why or trial.why or case.why,
        )

    def overran(self, limit: Limit, run: LimitedRun) -> Failure:
        if limit == "cpu":
            got = f"still computing after {self.check.cpu_seconds:g} s, so it was stopped"
            why = "This looks like an endless loop. What has to change for the loop to end?"
        else:
            got = f"still waiting after {self.check.wall_seconds:g} s, so it was stopped"
            why = "It waits for something that never comes, or for far longer than the task asks."
        if run.left_behind:
            why += " Part of it would not stop, so restart the kernel before you go on."
        trial = self.answer.current
        return Failure(
            title=OVERRAN,
            given=trial.given,
            expected=trial.expected,
            got=got + self._place(run.stack),
            why=why,
        )

    def mistake_behind(self, error: BaseException) -> Mistake:
        """What `error` says about the answer. If it is the check's own fault, raise CheckError."""
        if isinstance(error, BaseExceptionGroup):  # From a TaskGroup: one failure at a time.
            if trial := self.answer.raised.get(error):
                self.answer.raised.setdefault(error.exceptions[0], trial)
            return self.mistake_behind(error.exceptions[0])
        if isinstance(error, Mistake):
            return error
        stack = list(traceback.walk_tb(error.__traceback__))
        place, trial = self._place(stack), self.answer.raised.get(error)
        # No value that an answer returns can make the check misspell a name or an import.
        if not place and (trial is None or isinstance(error, NameError | ImportError)):
            raise CheckError(self.exercise_id, _describe(error)) from error
        trial = trial or self.answer.current
        if isinstance(error, NotImplementedError):
            why = "Replace `raise NotImplementedError` with your code, then run that cell."
            return Mistake(trial, f"NotImplementedError{place}", why, unstarted=True)
        return Mistake(trial, _describe(error) + place, _diagnosis(error))

    def _place(self, stack: Stack) -> str:
        """The innermost line in `stack` that the learner wrote, in words; or nothing."""
        for frame, line in reversed(stack):
            scope, code = frame.f_globals, frame.f_code
            if scope is self.answer.namespace or scope.get("__name__") == "__main__":
                if code.co_name.startswith("<") and code.co_name != "<lambda>":
                    continue  # A comprehension: name the function around it.
                source = linecache.getline(code.co_filename, line).strip()
                place = f" (line {line - code.co_firstlineno + 1} of your {code.co_name})"
                return f"{place}\n{source}".rstrip()
        return ""


def _diagnosis(error: BaseException) -> str:
    """The cause of a slip that any exercise can meet; otherwise nothing."""
    if isinstance(error, NameError):
        return "That name has no value here. Check its spelling, and run the cells above this one."
    if isinstance(error, TypeError | AttributeError) and "coroutine" in _describe(error):
        return "An `await` is missing. Until it is awaited, an async call is only a coroutine."
    return ""


def _describe(error: BaseException) -> str:
    """The last line of a traceback, cut so that the place still fits after it."""
    message = "".join(traceback.format_exception_only(error)).partition(": ")[2].strip()
    return f"{type(error).__name__}: {message[:400]}" if message else type(error).__name__
