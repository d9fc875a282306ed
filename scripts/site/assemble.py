"""Put the site together, inside Pyodide. The checkout is at /source, and what was fetched at /work.

Every file but the page and its service worker has an address that changes when it does.
"""

import hashlib
import io
import json
import marshal
import re
import shutil
import sys
import zipfile
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER
from pathlib import Path

from compression import zstd

SOURCE, WHEELS, RUNTIME = Path("/source"), Path("/work/wheels"), Path("/work/node_modules/pyodide")
SITE = Path("/work/site")
STATIC = SOURCE / "yomi/web/static"

_UNUSED = re.compile(
    r"(^|/)(__pycache__|tests)/|\.(pyi|pxd|h|c|a|pc)$|-linux-gnu\.so$|\.dist-info/(RECORD|sboms/)|^bin/"
    r"|^numpy/(f2py|testing|_pyinstaller|random/_examples)/|^werkzeug/debug/|^yomi/(cli|web/static)/"
    r"|^(pydoc|pdb|doctest|imaplib|ftplib|mailbox|smtplib)\.py$|^xmlrpc/"
)
_OTHER_SCRIPTS = {"js/seat.js", "js/site/worker.js", "js/site/folder.js", "js/site/service-worker.js"}
_COMPILED = ("numpy", "pydantic_core", "python_calamine")
"""A package with compiled parts has to be unpacked. The others are imported from their archive."""
_AT_START = {name.partition(".")[0] for name in sys.modules}
"""Pyodide needs these of the standard library before it can unpack anything."""
_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)
"""The rest of the header of bytecode that is never compared with its source."""

Files = dict[str, bytes]


def main() -> None:
    sys.dont_write_bytecode = True
    sys.path[:0] = str(SOURCE), str(WHEELS)
    from yomi.web import files, in_browser

    python = _python() | {"first": _write("first.json", in_browser.first_answers().encode())}
    python["edition"] = _digest(json.dumps(python).encode())
    python["bytes"] = sum(path.stat().st_size for path in SITE.rglob("*") if path.is_file())
    static = SITE / "static" / files.edition()
    shutil.copytree(STATIC, static, copy_function=shutil.copyfile)
    scripts = {str(path.relative_to(static)) for path in static.rglob("*.js")} - _OTHER_SCRIPTS
    (SITE / "index.html").write_text(page := in_browser.page(python, sorted(scripts)), "utf-8")
    (SITE / "manifest.webmanifest").write_text(json.dumps(_manifest(_address(static))), "utf-8")
    kept = sorted(_address(path) for path in SITE.rglob("*") if path.is_file())
    told = f"globalThis.site = {json.dumps({'edition': _digest(page.encode()), 'files': kept})};\n"
    script = (STATIC / "js/site/service-worker.js").read_text("utf-8")
    (SITE / "service-worker.js").write_text(told + script, "utf-8")


def _python() -> dict[str, object]:
    """Write the runtime and the packages, and say where they are, for worker.js."""
    runtime = SITE / "python" / f"pyodide-{json.loads((RUNTIME / 'package.json').read_bytes())['version']}"
    runtime.mkdir(parents=True)
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"):
        # Some hosts serve .mjs as a download.
        shutil.copyfile(RUNTIME / name, runtime / name.replace(".mjs", ".js"))
    with zipfile.ZipFile(RUNTIME / "python_stdlib.zip") as stdlib:
        standard = {each.filename: stdlib.read(each) for each in stdlib.infolist() if not each.is_dir()}
    first = {name: standard.pop(name) for name in list(standard) if re.split("[./]", name)[0] in _AT_START}
    wheels = dict(_files(WHEELS, ""))
    compiled = {name: wheels.pop(name) for name in list(wheels) if name.startswith(_COMPILED)}
    own = dict(_files(SOURCE / "data", "yomi/data/"))
    for package in ("solver", "trainer", "yomi"):
        own |= _files(SOURCE / package, f"{package}/")
    return {
        "runtime": _address(runtime),
        "lock": {"info": json.loads((RUNTIME / "pyodide-lock.json").read_bytes())["info"], "packages": {}},
        "standard": _write("standard.zip", _zipped(first, zipfile.ZIP_DEFLATED)),
        "zipped": _archive("pure", standard | wheels),
        "unpacked": [_archive("compiled", compiled), _archive("yomi", own)],
    }


def _files(folder: Path, prefix: str) -> Iterator[tuple[str, bytes]]:
    for path in folder.rglob("*"):
        name = f"{prefix}{path.relative_to(folder)}"
        if not _UNUSED.search(name) and path.is_file():
            yield name, path.read_bytes()


def _archive(stem: str, files: Files) -> str:
    """Compressed as a whole, it is a third smaller than a usual zip, and quicker to unpack."""
    return _write(f"{stem}.zst", zstd.compress(_zipped(files, zipfile.ZIP_STORED), level=17))


def _zipped(files: Files, method: int) -> bytes:
    """With bytecode in place of source, since compiling would be most of the wait for a first answer."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, contents in sorted(files.items()):
            if _UNUSED.search(name):
                continue
            if name.endswith(".py"):
                code = compile(contents, name, "exec", dont_inherit=True)
                name, contents = f"{name}c", MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code)
            archive.writestr(zipfile.ZipInfo(name), contents, method)
    return stream.getvalue()


def _write(name: str, contents: bytes) -> str:
    path = SITE / "python" / name.replace(".", f"-{_digest(contents)}.")
    path.write_bytes(contents)
    return _address(path)


def _manifest(static: str) -> dict[str, object]:
    """For a home screen."""
    return {
        "name": "yomi",
        "description": "A solver and mind-game trainer for tabletop fights",
        "start_url": "./",
        "display": "standalone",
        "background_color": "#f5f2eb",
        "icons": [
            {"src": f"{static}/icon.svg", "sizes": "any"},
            {"src": f"{static}/icon.png", "sizes": "512x512", "purpose": "any maskable"},
        ],
    }


def _address(path: Path) -> str:
    return str(path.relative_to(SITE))


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:12]


if __name__ == "__main__":
    main()
