"""Record a release. With the Python that it is installed in, from this folder's parent:

    python -m released.record COMMIT CHECKOUT

That writes COMMIT/home, the data folder that the release left, and COMMIT/seen.jsonl, what it made of that
and answered. CHECKOUT has its manual. Edit neither: drop a line only if the release was wrong, and say why.
"""

import json
import os
import shutil
import sys
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from .promises import FILES, PROMISES, in_the_manual
from .stored import STORED

HERE = Path(__file__).parent


@contextmanager
def using(home, scratch):
    """A copy of that data folder, and a working folder."""
    shutil.copytree(home, scratch / "home", dirs_exist_ok=True)
    for name, text in FILES.items():
        (scratch / name).write_text(text, "utf-8")
    with chdir(scratch), patch.dict(os.environ, YOMI_HOME=str(scratch / "home"), YOMI_PLAYER="Guest"):
        yield scratch / "home"


def see(name, left):
    """A promise; or a look at something stored, which a user would know by `left`."""
    if name in PROMISES:
        found = PROMISES[name]()
    else:
        stored, _, look = name.partition(": ")
        found = next(each for each in STORED[stored][1:] if each.__name__ == look)(left)
    return json.loads(json.dumps(found), parse_float=lambda digits: round(float(digits), 6))


def record(commit, checkout):
    manual = "\n".join(
        page.read_text("utf-8") for page in (checkout / "README.md", *checkout.glob("docs/*.md"))
    )
    (kept := HERE / commit / "home").mkdir(parents=True)
    with TemporaryDirectory() as scratch, using(kept, Path(scratch)) as home:
        left = {name: leave() for name, (leave, *_) in STORED.items()}
        shutil.copytree(home, kept, ignore=shutil.ignore_patterns("cache", ".*"), dirs_exist_ok=True)
    looks = {f"{name}: {look.__name__}": left[name] for name in STORED for look in STORED[name][1:]}
    with (HERE / commit / "seen.jsonl").open("w", encoding="utf-8") as lines:
        for name, known_by in (looks | dict.fromkeys(PROMISES)).items():
            with TemporaryDirectory() as scratch, using(kept, Path(scratch)):
                seen = in_the_manual(name, see(name, known_by), manual)
            print(json.dumps([name, known_by, seen], separators=",:", ensure_ascii=False), file=lines)


if __name__ == "__main__":
    record(sys.argv[1], Path(sys.argv[2]).resolve())
