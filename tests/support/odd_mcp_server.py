"""An MCP server on the bare SDK, with paged tools that misbehave in each way that one can."""

import asyncio
import os

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

NAMES = ["pid", "blocks", "structured", "huge", "hang", "die", "raises", "files.read"]
BLOCKS = [
    types.TextContent(text="one"),
    types.ImageContent(data="AAAA", mime_type="image/png"),
    types.AudioContent(data="AAA=", mime_type="audio/wav"),
    types.ResourceLink(name="map", uri="file:///map"),
    types.EmbeddedResource(resource=types.TextResourceContents(uri="a://b", text="two")),
    types.EmbeddedResource(resource=types.BlobResourceContents(uri="a://c", blob="AAAA")),
]


async def list_tools(_, asked):
    at = int(asked.cursor) if asked and asked.cursor else 0
    page = [types.Tool(name=name, input_schema={"type": "object"}) for name in NAMES[at : at + 3]]
    after = "0" if os.environ.get("ENDLESS") else str(at + 3) if at + 3 < len(NAMES) else None
    return types.ListToolsResult(tools=page, next_cursor=after)


async def call_tool(_, asked):
    match asked.name:
        case "blocks":
            return types.CallToolResult(content=BLOCKS)
        case "structured":
            return types.CallToolResult(content=[], structured_content={"n": 1})
        case "hang":
            await asyncio.Event().wait()
        case "die":
            os._exit(1)
        case "raises":
            raise ValueError("broken")
    text = {"pid": str(os.getpid()), "huge": "x" * 5_000_000}.get(asked.name, asked.name)
    return types.CallToolResult(content=[types.TextContent(text=text)])


async def main():
    server = Server("odd", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


if __name__ == "__main__":
    asyncio.run(main())
