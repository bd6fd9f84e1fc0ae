import asyncio
import socket

import uvicorn

from campaigns.discord.outbox import outbox
from jedi.hosting.live.hub import Hub
from jedi.hosting.live.listener import listen

LAST_POSTS = 2  # seconds for what is still on its way to Discord


class LiveServer(uvicorn.Server):
    """uvicorn's lifespan events won't do: it sends "shutdown" only after waiting for streams that never end."""

    def __init__(self, config: uvicorn.Config, hub: Hub) -> None:
        super().__init__(config)
        self.hub = hub

    async def main_loop(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            background = [tasks.create_task(listen(self.hub)), tasks.create_task(self.hub.run())]
            await super().main_loop()
            for task in background:
                task.cancel()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.hub.close()
        await super().shutdown(sockets)
        await asyncio.to_thread(outbox.drain, LAST_POSTS)
