"""Write yomi's page as static files, to be served from any path. It needs Node.js 20 or later, and npm.

    python scripts/build_site.py FOLDER

npm and pip fetch the pinned runtime and wheels. Pyodide itself then runs site/assemble.py, because bytecode
has to come from the Python that will read it.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PYODIDE = "314.0.8"
PYTHON = "3.14"
WHEELS = {"wheels.txt": "pyemscripten_2026_0_wasm32", "linux-wheels.txt": "manylinux2014_x86_64"}
"""Each list of pins, and the platform that its wheels are for."""
WRITTEN = ("index.html", "manifest.webmanifest", "service-worker.js", "python", "static")

ROOT = Path(__file__).resolve().parents[1]
PARTS = ROOT / "scripts" / "site"


def build(folder: Path) -> None:
    """An earlier site in `folder` is replaced, and any other file is left alone."""
    if not (shutil.which("npm") and shutil.which("node")):
        sys.exit("The site is built with Node.js and npm. Install them first.")
    taken = [folder / name for name in WRITTEN if (folder / name).exists()]
    if taken and not any(folder.glob("python/yomi-*.zst")):
        sys.exit(f"{taken[0]} is not part of a yomi site, and would be replaced. Choose another folder.")
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        _fetch(work)
        _run("node", PARTS / "assemble.js", ROOT, work)
        _move(work / "site", folder)


def _fetch(work: Path) -> None:
    quietly = "--loglevel=error", "--no-audit", "--no-fund", "--no-package-lock", "--ignore-scripts"
    _run("npm", "install", "--prefix", work, *quietly, f"pyodide@{PYODIDE}")
    pip = sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"
    exactly = "--no-deps", "--only-binary=:all:", f"--python-version={PYTHON}", "--ignore-requires-python"
    for pins, platform in WHEELS.items():
        _run(*pip, *exactly, "--platform", platform, "--target", work / "wheels", "-r", PARTS / pins)


def _run(program: str, *arguments: str | Path) -> None:
    command = [shutil.which(program) or program, *map(str, arguments)]  # On Windows npm is npm.cmd.
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\n{Path(program).name} failed, so no site was written.")


def _move(site: Path, folder: Path) -> None:
    try:
        for old in filter(Path.is_dir, (folder / name for name in WRITTEN)):
            shutil.rmtree(old)
        shutil.copytree(site, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    except OSError as error:
        sys.exit(f"{folder} cannot be written ({error.strerror or error}). Choose another folder.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Write yomi's page as static files.")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder
    build(folder)
    print(f"Wrote {folder}. To try it: python -m http.server --directory {folder}")


if __name__ == "__main__":
    main()
