"""An MCP server, on the official SDK alone. It knows nothing of the kit, or of any model."""

from mcp.server import MCPServer

server = MCPServer("hailstone")


@server.tool()
def hailstone_step(x: int) -> int:
    """Give the next Hailstone number after x."""
    return x // 2 if x % 2 == 0 else 3 * x + 1


@server.resource("hailstone://rule")
def rule() -> str:
    return "Halve an even number. Triple an odd one, and add one."


server.run()  # Reads requests from standard input, and writes replies to standard output.
