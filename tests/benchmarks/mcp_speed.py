"""A call through MCPServerTools against one through the bare SDK, over stdio. Target: 1.2 times."""

import asyncio
import statistics
import sys
import time

from mcp import Client, StdioServerParameters

import kit
from tests.support.notebooks import ROOT

SERVER = str(ROOT / "notebooks" / "servers" / "hailstone.py")
ROUNDS = 2000


async def main():
    bare = Client(StdioServerParameters(command=sys.executable, args=[SERVER]))
    async with bare, kit.MCPServerTools([sys.executable, SERVER]) as [tool]:

        def call():
            return kit.ToolCall(tool_name=tool.name, arguments={"x": 3})

        ways = {
            "the bare SDK": lambda: bare.call_tool(tool.name, {"x": 3}),
            "MCPServerTools": lambda: tool(call()),
            "the same, validated as an agent does": lambda: kit.run_tool(tool, call()),
        }
        times = {name: [] for name in ways}
        for _ in range(ROUNDS // 50):
            for name, way in ways.items():
                for _ in range(50):
                    start = time.perf_counter()
                    await way()
                    times[name].append(time.perf_counter() - start)
    medians = list(map(statistics.median, times.values()))
    for name, median in zip(times, medians, strict=True):
        print(f"{median * 1000:6.3f} ms  {median / medians[0]:4.2f}x  {name}")
    return medians[1] > 1.2 * medians[0]


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
