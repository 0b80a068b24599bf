import os
import socket

import pytest

from flakymine.download import client
from tests.download.services.server import Server


@pytest.fixture(autouse=True)
def serve(monkeypatch, tmp_path):
    """Starts loopback servers, and fails the test before any other address is even looked up."""
    servers = []
    resolve = socket.getaddrinfo

    def resolve_ours(host, port, *args, **kwargs):
        if (host, port) not in [server.server_address for server in servers]:
            pytest.fail(f"the test tried to reach {host}:{port}, which it did not start")
        return resolve(host, port, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_ours)
    for variable in list(os.environ):
        if variable.lower().endswith(("_token", "_proxy")):
            monkeypatch.delenv(variable)
    monkeypatch.setenv("NETRC", str(tmp_path / ".netrc"))

    def start(service):
        servers.append(Server(service))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The waits that the client asked for, none of which takes any time."""
    asked = []
    monkeypatch.setattr(client, "sleep", asked.append)
    return asked


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 0.5)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "archive"


@pytest.fixture
def visible(folder):
    """Gives what a reader would find in the folder now: name to content and time of writing."""
    return lambda: {
        path.name: (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("[!.]*")
        if path.is_file()
    }
