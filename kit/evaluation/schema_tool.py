"""A tool with no code behind it. The model can be offered it, and calling it does nothing."""

import copy
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, ConfigDict

from kit.tools.base import BaseTool
from kit.tools.call import ToolCall, ToolCallResult

NOT_RUN = "(no result: this task runs no tool)"


class Definition(BaseModel):
    """All that a model is told about a tool."""

    model_config = ConfigDict(extra="forbid")

    name: str
    description: str = ""
    parameters: dict[str, Any] = {"type": "object", "properties": {}}


class SchemaTool(BaseTool):
    """Hands each call to `on_call`, and answers that it did not run."""

    validates_arguments = True  # So nothing refuses a bad call: it is still the model's call.

    def __init__(
        self, definition: Definition, on_call: Callable[[ToolCall], None] = lambda call: None
    ) -> None:
        self._definition, self._on_call = definition, on_call

    @property
    def name(self) -> str:
        return self._definition.name

    @property
    def description(self) -> str:
        return self._definition.description

    @property
    def parameters_json_schema(self) -> dict[str, Any]:
        return copy.deepcopy(self._definition.parameters)

    def __call__(self, tool_call: ToolCall, *args: Any, **kwargs: Any) -> ToolCallResult:
        self._on_call(tool_call)
        return ToolCallResult(tool_call_id=tool_call.id_, content=NOT_RUN)
