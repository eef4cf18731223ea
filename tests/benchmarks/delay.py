"""A proxy on loopback that delays every byte, as the way to a hub would."""

import asyncio
import threading
import time


def delayed(address, round_trip):
    """The address of a proxy for this server, which adds this many seconds to a round trip."""
    port, loop = int(address.rpartition(":")[2]), asyncio.new_event_loop()

    async def relay(reader, writer):
        while data := await reader.read(1 << 18):
            loop.call_at(time.monotonic() + round_trip / 2, writer.write, data)
        loop.call_later(round_trip, writer.close)

    async def connect(reader, writer):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        relays = relay(reader, to_server), relay(from_server, writer)
        await asyncio.gather(*relays, return_exceptions=True)

    threading.Thread(target=loop.run_forever, daemon=True).start()
    listening = asyncio.start_server(connect, "127.0.0.1", 0)
    proxy = asyncio.run_coroutine_threadsafe(listening, loop).result()
    return f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
