"""The A2A SDK's own server and client, with nothing of the kit's, each for a process of its own."""

import asyncio
import os
import socket
import sys

import httpx
import uvicorn
from a2a import helpers, types
from a2a.client import ClientConfig, create_client
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from starlette.applications import Starlette


class Moody(AgentExecutor):
    async def execute(self, context, queue):
        asked = context.get_user_input()
        if asked == "message":
            return await queue.enqueue_event(helpers.new_text_message("quick"))
        await queue.enqueue_event(helpers.new_task_from_user_message(context.message))
        task = TaskUpdater(queue, context.task_id, context.context_id)
        await task.start_work()
        said = task.new_agent_message([helpers.new_text_part("Which city?")])
        match asked:
            case "fail":
                await task.failed(said)
            case "ask":
                await task.requires_input(said)
            case "raise":
                raise ValueError("broken")
            case "hang":
                await asyncio.Event().wait()
            case "die":
                os._exit(1)
            case _:
                text = "x" * 2_000_000 if asked == "huge" else asked.upper()
                await task.add_artifact(
                    [helpers.new_text_part(text), helpers.new_data_part({"a": "b"})]
                )
                await task.complete()

    async def cancel(self, context, queue):
        raise NotImplementedError


def serve():
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    where = types.AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
    card = types.AgentCard(
        name="Moody agent", description="Shouts.", version="1", supported_interfaces=[where]
    )
    handler = DefaultRequestHandler(
        agent_executor=Moody(), task_store=InMemoryTaskStore(), agent_card=card
    )
    app = Starlette(routes=create_agent_card_routes(card) + create_jsonrpc_routes(handler, "/"))
    print(url, flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([listener])


async def ask(url, *texts):
    async with httpx.AsyncClient(timeout=60, trust_env=False) as http:
        for streaming, text in zip([False, True, True], texts, strict=False):
            client = await create_client(url, ClientConfig(streaming=streaming, httpx_client=http))
            message = helpers.new_text_message(text, role=types.Role.ROLE_USER)
            async for event in client.send_message(types.SendMessageRequest(message=message)):
                print(helpers.get_stream_response_text(event))


if __name__ == "__main__":
    asyncio.run(ask(*sys.argv[1:])) if sys.argv[1:] else serve()
