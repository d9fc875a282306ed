"""The main journey in Firefox, and in WebKit as an iPhone has it."""

import shutil
import sys

import pytest

from tests.yomi.web import drivers
from tests.yomi.web.conftest import missing

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="drives Debian's Firefox and WebKitGTK"),
]

ENGINES = {
    "firefox": (drivers.firefox, ["firefox-esr"], "firefox-esr"),
    "webkit": (drivers.webkit, ["WebKitWebDriver", "Xvfb"], "webkit2gtk-driver xvfb"),
}


@pytest.fixture(params=ENGINES)
def engine(request, tmp_path):
    launch, programs, packages = ENGINES[request.param]
    if not all(map(shutil.which, programs)):
        missing(f"no {request.param} to test the page in (on Debian: apt install {packages})")
    with launch(programs[0], tmp_path) as browser:
        yield browser


def test_set_up_solve_train_run_a_table_and_take_a_seat(running, engine, call):
    def arrive(link, landmark):
        engine.go(link)
        engine.find(landmark)

    def all_is_well():
        engine.find("main")
        assert engine.script("return document.documentElement.scrollWidth <= innerWidth")

    arrive(f"{running.server.link()}#setup", ".preview[aria-busy=false]")
    assert engine.script("return innerWidth") <= 500, "it should be laid out as on a phone"
    engine.type("[name='a.name']", "Ægir")
    engine.type("[name='b.hp']", "30")
    engine.find(".preview[aria-busy=false]", "Ægir")
    engine.click("nav a", "Solve")
    engine.find(".mix", "Punch")
    all_is_well()

    engine.click("nav a", "Train")
    engine.click("a", "Bouts")
    engine.click("button", "Start the bout")
    engine.click("#move-punch")
    engine.find(".face", "Punch")
    engine.click("button", "End and review")
    engine.click("button", "End it")
    engine.find(".review", "Mistakes")
    all_is_well()

    engine.click("nav a", "Workshop")
    engine.click("nav a", "Play")
    engine.click("button", "Start the fight")
    engine.click("#move-grab")
    engine.find(".face", "Grab")
    engine.click("#tool-undo")
    engine.find("#tool-undo:disabled")
    table = engine.script("return location.hash").replace("#table", "tables")
    call(f"{table}/answer", answer="dodge", revision=call(table)["revision"])
    engine.find(".face", "Dodge")  # Unasked.
    engine.click("#tool-undo")
    engine.find("#tool-undo:disabled")
    engine.click("#seats")
    engine.find("dialog .qr")
    all_is_well()

    arrive(engine.script("return document.getElementById('seat-link').href"), ".dock")
    engine.click("#move-punch")
    engine.find(".story", "Ægir")
    assert any("Ægir: punch." in line for line in call(table)["log"])
    call(f"{table}/undo", revision=call(table)["revision"])
    engine.find(".story", "Tap your move")
    all_is_well()
