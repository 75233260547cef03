"""The loop of one run: the model proposes calls or an answer, and each check may object."""

import re

from kit import trace
from kit.agents.flaws import SECOND_CHANCES, find_flaw
from kit.agents.tags import ParseError
from kit.llms.messages import ChatMessage
from kit.patterns.careful import grounding, review, triage
from kit.patterns.careful.dialogue import Dialogue, Objection, Stop
from kit.patterns.careful.execution import Execution
from kit.patterns.careful.history import split_history
from kit.patterns.careful.plans import Node, Output, leaves, parse_plan, sound_start
from kit.patterns.careful.signatures import call_text, signature
from kit.patterns.careful.values import pieces
from kit.tools.registry import ToolRegistry


class Solver:
    def __init__(self, talk: Dialogue, tools: ToolRegistry, techniques: frozenset[str]) -> None:
        context, self.question, made = split_history(talk.run.messages)
        self.talk, self.tools, self.on = talk, tools, techniques
        self.work = Execution(
            talk, tools, techniques, f"{context}\nQuestion: {self.question}".strip()
        )
        self.objections: list[str] = []  # The reason for each so far.
        self.doubted: list[object] = []  # The guesses that were sent back.
        self.common = None if tools.names else True  # Whether memory will do. None: not yet asked.
        self.functions = "\n".join(["Functions:", *map(signature, tools), ""])
        if "plans" in techniques:
            talk.tell(self.functions)
        talk.tell(self.work.task)
        for call, result in made:  # A run that carries on must not make its earlier calls again.
            self.work.remember(call, result)

    async def answer(self) -> str:
        """Ask until a reply is an answer that passes the checks. Any other end raises `Stop`."""
        unnamed = self.tools.names and not triage.names_a_tool(self.question, self.tools)
        if unnamed and await self.is_common():
            self.talk.tell(self.from_memory().advice)
        while True:
            reply = await self.talk.ask([] if "plans" in self.on else list(self.tools))
            try:
                if plan := self.read(reply):
                    await self.take_plan(plan)
                else:
                    return await self.take_answer(reply.content.strip())
            except Objection as objection:
                if self.objections.count(objection.reason) >= objection.chances:
                    raise Stop(objection.reason) from None
                self.objections.append(objection.reason)
                trace.emit("note", text=f"Sent back: {objection.advice}")
                self.talk.tell(objection.advice)

    def read(self, reply: ChatMessage) -> list[Node]:
        """The reply's calls, whether it wrote them as a plan or in the server's own way."""
        if reply.is_cut_off:
            raise Stop("cut_off")
        native = [Node(call.tool_name, call.arguments or {}) for call in reply.tool_calls or []]
        try:
            plan = native or parse_plan(reply.content, self.tools)
        except ParseError as error:
            if not (start := sound_start(reply.content, self.tools)):
                raise Objection("parse_error", str(error), SECOND_CHANCES) from None
            # A small model would only copy its faulty line, so it does not see that line again.
            self.talk.messages[-1].content = start
            plan = parse_plan(start, self.tools)
        words = re.sub(r"^#.*", "", reply.content, flags=re.MULTILINE)
        if not plan and set(re.findall(r"(\w+)\(", words)) & set(self.tools.names):
            raise Objection("call_as_text", "Write each call on a line of its own.", SECOND_CHANCES)
        if not plan and (flaw := find_flaw(reply, self.tools)):
            raise Objection(flaw, "Write calls, or answer in words.", SECOND_CHANCES)
        return plan

    async def take_plan(self, plan: list[Node]) -> None:
        if "reflection" in self.on and not self.objections:
            raise Objection("reflection", "Check those calls, then write them all again.")
        if "grounding" in self.on and not self.work.failed:  # `repair` judges a corrected call.
            await self.refuse_guesses([node for node in plan if node.tool in self.tools])
        if "unverified" in self.objections:  # Our doubt must not lead to a second email.
            used = {call.tool_name for call, _ in self.work.results}
            plan = [n for n in plan if n.tool not in used or self.tools[n.tool].read_only]
        if not await self.work.carry_out(plan):
            advice = f"Make no more calls. Answer with the results' own words: {self.question}"
            raise Objection("gave_up", advice, chances=2)

    async def refuse_guesses(self, plan: list[Node]) -> None:
        known = self.work.known
        guessed = [
            v for n in plan for v in grounding.guesses(n.arguments, self.tools[n.tool], known)
        ]
        values = [v for n in plan for v in leaves(n.arguments) if not isinstance(v, Output)]
        if guessed and guessed == values and await self.is_common():  # No tool was needed at all.
            raise self.from_memory()
        if new := [value for value in guessed if value not in self.doubted]:
            self.doubted += new  # If it insists, the value may be a translation, and goes through.
            advice = f"Nobody said {new[0]!r}. Use values from the question or from a result."
            raise Objection("gave_up", advice, chances=2)

    async def take_answer(self, text: str) -> str:
        work = self.work
        text = re.sub(r"\A(?:# .*\n*)+", "", text)  # Its comment was for itself.
        text = re.sub(r'\A"([^"]*)"\Z', r"\1", text)  # It may copy the quotes of a "yes".
        declined = not text or text.startswith("NONE") or pieces(text) == pieces(self.question)
        if not work.made and declined and await self.is_common():
            raise self.from_memory()
        if declined or (work.failed and not work.results):
            raise Stop("gave_up")
        if not work.made and "triage" in self.on and not await self.is_common():
            raise Objection("gave_up", "That needs a function. Write the calls, or reply NONE.")
        changes = [
            pair for call, _ in work.results for pair in work.changes.get(call.signature, [])
        ]
        lines = [text + "".join(f" ({old} → {new})" for old, new in changes)]
        if work.made and "review" in self.on:
            calls = " ".join(call_text(call) for call, _ in work.made.values())
            if odd := review.unsupported(text, "\n".join([self.functions, calls, work.known])):
                advice = f"No result says {odd[0]}. Answer without it, or call another function."
                raise Objection("unverified", advice)
            # A result that went into a later call was only a step on the way.
            missing = [c for c, got in work.results if review.leaves_out(f"{text} {calls}", got)]
            lines += map(work.line, missing + work.failed)
        return "\n".join(lines)

    def from_memory(self) -> Objection:
        """Ask again with the tools out of sight."""
        self.talk.start_again()
        return Objection("gave_up", f"{self.work.task}\nAnswer in a sentence, from memory.")

    async def is_common(self) -> bool:
        """Whether the model may answer from memory. It is asked at most once, before any call."""
        if self.common is None and "triage" in self.on and not self.work.made:
            self.common = await triage.is_common(self.talk, self.question)
        return bool(self.common)
