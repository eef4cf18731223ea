"""A kernel connection that sends each message at once.

By default the system holds back a small message until the one before it is acknowledged, which
a browser may put off for 40 ms. Every reply follows a "busy" message, so a drag would stutter.
"""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class PromptConnection(ZMQChannelsWebsocketConnection):
    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()
