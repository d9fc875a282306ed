"""Windows and macOS, as stand-ins for what their documentation says. These run on every system."""

import errno
import os
import shlex
import socket
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import ifaddr
import numpy as np
import pytest
from packaging.requirements import Requirement

from tests.yomi.seats.conftest import Host
from yomi import load_scenario
from yomi.core import text
from yomi.errors import InputError, StorageError
from yomi.play.seats.tokens import SEATINGS, Seating
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.budget import Extent
from yomi.scenario import library
from yomi.scenario.inline import as_flags
from yomi.storage import cache
from yomi.storage import home as storage
from yomi.web import server

SEATING = Seating(kind="tables", name="one", keys={})


@pytest.fixture
def held_open(monkeypatch):
    """Windows refuses to replace, rename or delete an open file, and to open one that is being replaced."""
    monkeypatch.setattr(storage, "_BUSY_PATIENCE", 0.2)

    def refuse(method, times=3):
        real, left = getattr(Path, method), [times]

        def refusing(path, *args):
            if left[0]:
                left[0] -= 1
                raise PermissionError(errno.EACCES, "The file is being used by another process")
            return real(path, *args)

        monkeypatch.setattr(Path, method, refusing)

    return refuse


def test_saves_wait_for_a_file_that_is_open_elsewhere(held_open):
    held_open("replace")
    SEATINGS.add(SEATING, "one")
    held_open("read_bytes")
    assert SEATINGS.read("one") == SEATING
    library.save("fighter", "Ana", {})
    held_open("rename")
    library.rename("fighter", "Ana", "Bo")
    for delete in (lambda: SEATINGS.delete("one"), lambda: library.delete("fighter", "Bo")):
        held_open("unlink")
        delete()
    assert not SEATINGS.names() and not library.own_entries("fighter")


def test_a_file_that_stays_open_is_not_blamed_on_a_full_disk(held_open, tmp_path):
    (sheet := tmp_path / "open in Excel.csv").write_bytes(b"old")
    held_open("replace", times=-1)
    with pytest.raises(StorageError, match="Close any program that has it open"):
        storage.write_file(sheet, "new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_seat_whose_file_cannot_be_read_is_not_told_that_it_was_taken_back(held_open):
    host = Host()
    (phone,) = host.phones(host.table())
    held_open("read_bytes", times=-1)
    assert phone.get("view").status_code == 503


def test_a_damaged_solution_that_is_mapped_is_reported_once(held_open, caplog):
    cache.store("key", {"x": np.arange(64)}, {})
    (path,) = storage.cache_folder().glob("*.solution")
    path.write_bytes(path.read_bytes()[:-1] + b"!")
    held_open("unlink", times=1)
    assert [each.arrays() for each in cache.stored("key")] == [None]
    assert not list(cache.stored("key")) and not path.exists()
    assert len(caplog.records) == 1


@pytest.mark.parametrize("name", ["con", "AUX", "Nul", "prn", "COM1", "lpt9", "com²"])
def test_nothing_is_filed_under_the_name_of_a_device(name):
    path, plain = library.save("fighter", name, {"hp": 3}), library.slug(name)
    SEATINGS.add(SEATING, plain)
    assert plain not in (path.stem, SEATINGS.path(plain).stem)
    assert library.read_entry("fighter", name) == {"hp": 3}
    assert (SEATINGS.names(), SEATINGS.read(plain)) == ([plain], SEATING)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file of that name")
def test_what_was_stored_under_such_a_name_still_opens_and_is_replaced():
    for path in (library.save("fighter", "con", {"hp": 3}), SEATINGS.path(SEATINGS.add(SEATING, "con").name)):
        path.rename(path.with_stem("con"))
    assert library.read_entry("fighter", "con") == {"hp": 3} and SEATINGS.read("con") == SEATING
    assert library.save("fighter", "con", {"hp": 4}).name == "con.toml"


def test_what_was_saved_is_found_beside_other_spellings_and_finders_own_files():
    folder = library.saved_path("fighter", "old ogre").parent
    for file in ("Old Ogre.toml", "old_ogre.toml", "._old-ogre.toml", "._gone.toml"):
        storage.write_file(folder / file, "hp = 1")
    library.save("fighter", "Old Ogre", {"hp": 2})
    assert list(library.own_entries("fighter")) == ["old-ogre"]
    assert library.read_entry("fighter", "old ogre") == {"hp": 2}


@pytest.fixture
def ports(monkeypatch):
    """On Windows and macOS, only a socket on the very same address is in the way."""
    bound = {}

    class Socket:
        options = ()

        def setsockopt(self, level, option, value):
            self.options += (option,)

        def bind(self, address):
            if address in bound:
                raise OSError(errno.EADDRINUSE, "Address already in use")
            bound[address] = self

        def listen(self):
            pass

        def close(self):
            for address in [each for each in bound if bound[each] is self]:
                del bound[address]

    monkeypatch.setattr(socket, "socket", Socket)
    return bound


@pytest.mark.parametrize("first", [server.LOOPBACK, server.EVERYWHERE])
@pytest.mark.parametrize("second", [server.LOOPBACK, server.EVERYWHERE])
def test_a_second_server_does_not_share_the_port(ports, first, second):
    server._listen(first, 8420)
    with pytest.raises(InputError, match="port 8420 is in use"):
        server._listen(second, 8420)
    assert list(ports) == [(first, 8420)]


def test_on_windows_no_other_program_can_take_the_port(ports, monkeypatch):
    monkeypatch.setattr(socket, "SO_EXCLUSIVEADDRUSE", -5, raising=False)
    assert server._listen(server.LOOPBACK, 8420).options == (-5,)


@pytest.mark.parametrize(
    ("name", "driver", "connection", "prefix"),
    [
        ("docker0", "docker0", "docker0", 16),
        ("utun4", "utun4", "utun4", 24),
        ("bridge100", "bridge100", "bridge100", 24),
        ("{6B3F}", "TAP-Windows Adapter V9", "Ethernet 2", 24),
        ("{6B3F}", "WireGuard Tunnel", "office", 24),
        ("{6B3F}", "Hyper-V", "vEthernet (WSL)", 20),
        ("{6B3F}", "Cisco AnyConnect Secure Mobility Client", "Ethernet 3", 22),
        ("{6B3F}", "Firma", "Firma", 32),
    ],
)
def test_the_address_that_phones_can_reach_comes_first(monkeypatch, name, driver, connection, prefix):
    wifi = [ifaddr.IP(("fe80::1", 0, 2), 64, "Wi-Fi"), ifaddr.IP("10.0.0.7", 24, "Wi-Fi")]
    found = [
        ifaddr.Adapter("lo", "lo", [ifaddr.IP("127.0.0.1", 8, "lo")]),
        ifaddr.Adapter(name, driver, [ifaddr.IP("192.168.9.2", prefix, connection)]),
        ifaddr.Adapter("{A1C0}", "Intel(R) Wi-Fi 6 AX201 160MHz", wifi),
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    assert server.lan_addresses() == ("10.0.0.7", "192.168.9.2")


@pytest.mark.parametrize(
    ("word", "for_windows"),
    [
        ("a.hp=3", "a.hp=3"),
        ("d'Arn's fight.toml", "\"d'Arn's fight.toml\""),
        ("a.name=Salt&Pepper", '"a.name=Salt&Pepper"'),
        ("C:\\My fights\\", '"C:\\My fights\\\\"'),
        ('the "Ox"', '"the \\"Ox\\""'),
        ("$5!", '"$5!"'),
    ],
)
def test_a_suggested_command_is_quoted_for_the_shell_at_hand(monkeypatch, word, for_windows):
    monkeypatch.setattr(text, "sys", SimpleNamespace(platform="darwin"))
    assert shlex.split(text.shell_word(word)) == [word]
    monkeypatch.setattr(text, "sys", SimpleNamespace(platform="win32"))
    assert text.shell_word(word) == for_windows


def test_suggestions_have_no_single_quotes(run, tmp_path):
    assert as_flags({"a.name": "Old Tom"}) == '--set "a.name=Old Tom"'
    assert "'" not in run("new", tmp_path / "my fight.toml").stdout


def test_memory_is_known_without_sysconf(monkeypatch):
    import psutil

    monkeypatch.delattr(os, "sysconf", raising=False)
    budgets, rules = [], Rules(load_scenario("cliff"))
    for gigabytes in (4, 16):
        monkeypatch.setattr(
            psutil, "virtual_memory", lambda size=gigabytes: SimpleNamespace(total=size * 2**30)
        )
        budgets.append(Extent.around(rules, rules.start).most(exact=True))
    assert budgets[0] < budgets[1]


COMMANDS = """
import sys
from yomi.cli import main
for line in sys.argv[1:]:
    main(line.split(), standalone_mode=False)
"""


@pytest.mark.slow
def test_no_file_is_read_by_the_locale_and_a_western_pipe_takes_any_name(tmp_path):
    lines = (
        "new fight.toml",
        "solve fight.toml --set a.name=龍",
        "card fight.toml --set a.name=龍",
        "train rps --player 龍",
        "stats --csv bouts.csv",
        "backup 龍.zip",
        "backup --restore 龍.zip",
        "stats --player 龍 --rename 虎",
        "table fight.toml --set a.name=龍",
    )
    western = {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0", "PYTHONPATH": str(Path(__file__).parents[2])}
    strict = ("-X", "warn_default_encoding", "-W", "always::EncodingWarning")
    command = [sys.executable, *strict, "-c", COMMANDS, *lines]
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | western, input=b"rock\n", capture_output=True
    )
    assert done.returncode == 0, done.stderr
    warned = [line for line in done.stderr.splitlines() if b"EncodingWarning" in line]
    assert not [line for line in warned if b"site-packages" not in line]


@pytest.mark.parametrize(
    ("system", "machine", "python", "newest"),
    [
        ("linux", "x86_64", "3.11", "0.68"),
        ("linux", "aarch64", "3.15", "0.68"),
        ("linux", "armv7l", "3.13", None),
        ("darwin", "arm64", "3.14", "0.68"),
        ("darwin", "x86_64", "3.13", "0.62"),
        ("darwin", "x86_64", "3.14", None),
        ("win32", "AMD64", "3.11", "0.68"),
        ("win32", "AMD64", "3.16", None),
        ("win32", "ARM64", "3.11", None),
        ("win32", "ARM64", "3.12", "0.68"),
        ("emscripten", "wasm32", "3.14", None),
    ],
)
def test_numba_is_asked_for_only_where_it_has_a_wheel(system, machine, python, newest):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    where = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    numbas = [each for each in map(Requirement, project["dependencies"]) if each.name == "numba"]
    asked = [
        max(each.specifier.filter(["0.62", "0.63", "0.68"])) for each in numbas if each.marker.evaluate(where)
    ]
    assert asked == ([newest] if newest else [])
