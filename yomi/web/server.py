"""Listen for browsers, on this computer alone or on the local network too."""

import errno
import ipaddress
import logging
import os
import re
import secrets
import signal
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import ifaddr
from flask import request
from waitress.server import create_server

from yomi.errors import InputError, StorageError
from yomi.play.seats.tokens import same
from yomi.storage.home import data_folder, locked, write_file
from yomi.web.app import create_app
from yomi.web.guard import LOOPBACK, MAX_BACKUP_BYTES, MAX_REQUEST_BYTES, Access
from yomi.web.jobs import MAX_SOLVES, MAX_WAITING

EVERYWHERE = "0.0.0.0"

_SPARE_THREADS = 10
"""For requests that need no solve."""
_KEY_BYTES = 32
_VIRTUAL = re.compile(
    r"^(br-|veth|virbr|vmnet|vbox|u?tun|tap|wg|zt|ppp|ipsec|bridge)|docker|virtual|vmware|vpn|tunnel|wintun"
    r"|wireguard|tailscale|zerotier|hamachi|nordlynx|anyconnect|pangp|fortinet",
    re.IGNORECASE,
)
"""In the name of an adapter that leads to containers, virtual machines or a VPN, and not to the room."""


class Server:
    """Listens from the moment it is made, and answers while `run` runs."""

    def __init__(self, port: int, *, lan: bool = False) -> None:
        addresses = lan_addresses() if lan else ()
        if lan and not addresses:
            raise InputError(
                "this computer is not on a network. Join the Wi-Fi that the phones use.", "--lan"
            )
        listener = _listen(EVERYWHERE if lan else LOOPBACK, port)
        self.address, self.port = listener.getsockname()
        self._launch_token: str | None = None
        self.access = Access(
            addresses,
            key=_signing_key(),
            addresses_now=lan_addresses if lan else tuple,
            launched=self._launched,
        )
        self._app = create_app(self.access)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._waitress: Any = create_server(
            self._app,
            sockets=[listener],
            threads=MAX_SOLVES + MAX_WAITING + _SPARE_THREADS,
            channel_request_lookahead=1,  # Without it, a browser that hangs up goes unnoticed.
            max_request_body_size=MAX_BACKUP_BYTES + MAX_REQUEST_BYTES,  # The app refuses in better words.
            ident="yomi",
        )

    def link(self, address: str = LOOPBACK) -> str:
        return f"http://{address}:{self.port}/?token={self.access.token}"

    def launch_link(self) -> str:
        """For a browser's command line, which other accounts may read. It works once, for this account.

        A private file that leads to the link would not do: Ubuntu's browsers may not read one.
        """
        self._launch_token = secrets.token_urlsafe(16)
        return f"http://{LOOPBACK}:{self.port}/?token={self._launch_token}"

    def _launched(self, token: str) -> bool:
        if not (self._launch_token and same(token, self._launch_token) and request.remote_addr == LOOPBACK):
            return False
        # Only Linux shows everyone the command line. Root can read the data folder anyway.
        if sys.platform == "linux":
            account = _account_of(int(request.environ["REMOTE_PORT"]), self.port)
            if account not in (os.getuid(), 0):
                return False
        self._launch_token = None
        return True

    def run(self) -> None:
        """Until Ctrl-C, or `stop`."""
        if threading.current_thread() is not threading.main_thread():
            self._waitress.run()
            return
        before = signal.signal(signal.SIGINT, self._interrupt)
        try:
            self._waitress.run()
        finally:
            signal.signal(signal.SIGINT, before)

    def _interrupt(self, *_: object) -> None:
        """waitress waits for its requests before it stops, and a solve would keep it waiting."""
        self._app.extensions["jobs"].closing = True
        raise KeyboardInterrupt

    def stop(self) -> None:
        """For another thread to call."""

        def close() -> None:
            for channel in list(self._waitress.active_channels.values()):
                channel.handle_close()
            self._waitress.close()

        self._app.extensions["jobs"].closing = True
        self._waitress.task_dispatcher.shutdown()
        self._waitress.trigger.pull_trigger(close)


def lan_addresses() -> tuple[str, ...]:
    """This computer's IPv4 addresses, with the one that a phone is likeliest to reach first."""
    ranks = {}
    for adapter in ifaddr.get_adapters():
        for each in (each for each in adapter.ips if isinstance(each.ip, str)):
            address = ipaddress.ip_address(str(each.ip))
            # On Windows `name` is a GUID, and the other two are the driver's name and the connection's.
            named = any(map(_VIRTUAL.search, (adapter.name, adapter.nice_name, each.nice_name)))
            virtual = named or each.network_prefix > 30  # Such a network has no room for a phone.
            if not (address.is_loopback or address.is_link_local):
                ranks[str(address)] = (virtual, not address.is_private, address.packed[0] != 192)
    return tuple(sorted(ranks, key=ranks.__getitem__))


def _signing_key() -> bytes:
    """The same at each start, if it can be kept, so that a restart shuts no admitted browser out."""
    path, fresh = data_folder() / "page" / "lan.key", secrets.token_bytes(_KEY_BYTES)
    with suppress(StorageError, OSError), locked(path.parent):
        if path.exists() and len(kept := path.read_bytes()) == _KEY_BYTES:
            return kept
        write_file(path, fresh)
    return fresh


def _account_of(their_port: int, our_port: int) -> int | None:
    """The user id behind a connection over loopback, from Linux's table of sockets."""
    host = int.from_bytes(socket.inet_aton(LOOPBACK), sys.byteorder)
    ends = [f"{host:08X}:{port:04X}" for port in (their_port, our_port)]
    with suppress(OSError):
        for row in map(str.split, Path("/proc/net/tcp").read_text("ascii").splitlines()):
            if row[1:4] == [*ends, "01"]:  # Established.
                return int(row[7])
    return None


def _listen(address: str, port: int) -> socket.socket:
    try:
        if port:  # Windows and macOS let a server on loopback and one on every address share a port.
            _bound(EVERYWHERE if address == LOOPBACK else LOOPBACK, port).close()
        listener = _bound(address, port)
        listener.listen()
    except OSError as error:
        problem = f"cannot be opened ({error.strerror})"
        if error.errno == errno.EADDRINUSE:
            problem = f"is in use. If yomi is already running, it is at http://{LOOPBACK}:{port}/"
        raise InputError(
            f"port {port} {problem}. Choose another, or --port 0 for any that is free."
        ) from None
    return listener


def _bound(address: str, port: int) -> socket.socket:
    """SO_REUSEADDR lets a server restart at once, but on Windows it would let others take the port."""
    made = socket.socket()
    try:
        made.setsockopt(socket.SOL_SOCKET, getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR), 1)
        made.bind((address, port))
    except OSError:
        made.close()
        raise
    return made
