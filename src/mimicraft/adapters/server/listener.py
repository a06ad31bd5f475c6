"""The websocket, on this machine alone."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import WSMsgType, web
from google.protobuf.message import DecodeError
from s2clientprotocol import sc2api_pb2

from mimicraft.adapters.server.session import Session
from mimicraft.errors import InputError

HOST = "127.0.0.1"


@asynccontextmanager
async def listening(session: Session, port: int) -> AsyncIterator[tuple[str, "asyncio.Future[None]"]]:
    """Gives the address, and what is done once the client that joined has gone."""
    gone: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def talk(request: web.Request) -> web.StreamResponse:
        if (
            "Origin" in request.headers
            and HOST not in request.headers["Origin"].partition("//")[2].split(":")[:1]
        ):
            raise web.HTTPForbidden(text="a web page may not play")
        socket, joined = web.WebSocketResponse(compress=False), False
        await socket.prepare(request)
        try:
            async for message in socket:
                before = session.table
                await socket.send_bytes(
                    _answer(session, message.data if message.type == WSMsgType.BINARY else None)
                )
                joined |= session.table is not before
        except ConnectionError:
            pass
        except Exception as error:
            gone.set_exception(error)
        if joined and not gone.done():
            gone.set_result(None)
        return socket

    app = web.Application()
    app.router.add_get("/sc2api", talk)
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, HOST, port).start()
        except OSError as error:
            raise InputError(f"port {port} cannot be used ({error.strerror}); give another") from error
        yield f"ws://{HOST}:{runner.addresses[0][1]}/sc2api", gone
    finally:
        await runner.cleanup()


def _answer(session: Session, data: bytes | None) -> bytes:
    try:
        response = session.answer(sc2api_pb2.Request.FromString(data or b""))
    except DecodeError:
        response = sc2api_pb2.Response(error=["the message is not a Request of the API"])
    return bytes(response.SerializeToString())
