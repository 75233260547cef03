"""An MCP result is a list of blocks of several kinds. A model of ours reads one text."""

from mcp import types

from kit.tools.call import to_text


def result_text(result: types.CallToolResult) -> str:
    """Every block, not just the first: a list arrives as one block for each item."""
    if not result.content and result.structured_content is not None:
        return to_text(result.structured_content)
    return "\n".join(map(block_text, result.content))


def block_text(block: object) -> str:
    """What is not text is named, so that the model knows that something was there."""
    match block:
        case types.TextContent() | types.TextResourceContents():
            return block.text
        case types.EmbeddedResource():
            return block_text(block.resource)
        case types.ResourceLink():
            return f"[link to the resource {block.name}: {block.uri}]"
        case types.BlobResourceContents():
            return f"[file {block.uri}: {block.mime_type}, {_size(block.blob)} bytes, not shown]"
        case types.ImageContent() | types.AudioContent():
            return f"[{block.type}: {block.mime_type}, {_size(block.data)} bytes, not shown]"
    return f"[a block of an unknown kind: {type(block).__name__}]"


def _size(base64: str) -> int:
    return len(base64.rstrip("=")) * 3 // 4
