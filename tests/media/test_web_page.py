import asyncio
import select
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

import gazecast
from gazecast import GazecastError
from gazecast.media.browser import SETTING, chromium_path
from gazecast.media.documents import is_address, stem_of
from gazecast.media.web_page import WebPage

PAGE = """<!doctype html><body style="margin:0;height:4000px">
<style>body>*{position:absolute;margin:0} .moved #cta{left:300px} .none #cta{display:none}
#cta{left:20px;top:200px;width:120px;height:40px;background:red}</style>
<h1 style="left:20px;top:20px;right:0">Close your books</h1><div id=cta>Start</div>
<a href=# style="top:120px">Pricing</a><a href=# style="visibility:hidden">Hidden</a>
<img src=blue.png alt=Team loading=lazy style="left:10px;top:3800px;width:100px;height:50px">
<script>document.body.className = location.hash.slice(1)</script>"""


@pytest.fixture(autouse=True)
def _with_a_page(tmp_path, monkeypatch):
    pytest.importorskip("playwright")
    try:
        chromium_path()
    except GazecastError:
        pytest.skip("Chromium is not installed")
    monkeypatch.chdir(tmp_path)
    Path("page.html").write_text(PAGE)
    PIL.Image.new("RGB", (4, 4), "blue").save("blue.png")


@pytest.fixture
def site(tmp_path):
    """Serves the test's folder on loopback, and lists what is asked of it."""

    class Handler(SimpleHTTPRequestHandler):
        def end_headers(self):
            self.send_header("Content-Security-Policy", "script-src 'unsafe-inline'")
            super().end_headers()

        def log_message(self, *_):
            self.server.asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_an_address_is_drawn_whole_with_its_elements_even_in_a_notebook(site):
    async def notebook():
        return WebPage(f"{site.url}/page.html#moved", (600, 400), ["#cta", "a", "nav"])

    with ThreadPoolExecutor(1) as thread:  # Other tests keep a loop in this one.
        page = thread.submit(asyncio.run, notebook()).result()
    assert (page.width, page.height, page.screen_px, page.notes) == (600, 4000, 400, ())
    assert [list(one.box) for one in page.matches["#cta"]] == [[300, 200, 120, 40]]
    assert (len(page.matches["a"]), page.matches["nav"]) == (1, [])
    assert page.picture.rgb[[235, 3825], [410, 50]].tolist() == [[255, 0, 0], [0, 0, 255]]
    assert [one[:2] for one in page.landmarks] == [
        ("heading", "Close your books"),
        ("button", "Start"),
        ("link", "Pricing"),
        ("picture", "Team"),
    ]
    assert page.landmarks[0].box[2] < 400


def test_a_file_reaches_no_network_and_says_what_it_lacks():
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{tcp.getsockname()[1]}"
        Path("page.html").write_text(f"""<link rel=preconnect href=http://{host}>
            <img src=http://{host}/logo.png><img src=absent.png><img src=blue.png><script>
            new WebSocket("ws://{host}");
            const peer = new RTCPeerConnection({{
              iceServers: [{{urls: "stun:127.0.0.1:{udp.getsockname()[1]}"}}]}});
            peer.createDataChannel("a"), peer.setLocalDescription()</script>""")
        page = WebPage("page.html", (300, 200))
        assert select.select([tcp, udp], [], [], 0)[0] == []
    (note,) = page.notes
    assert "offline" in note and f"{host}/logo.png" in note and "absent.png" in note
    assert "blue.png" not in note


def test_predict_takes_an_address_at_the_viewport_and_shows_no_password(cli, site):
    address = site.url.replace("//", "//ada:secret@")
    Path("index.html").write_text("<h1>Hello</h1>")
    run = cli(
        "predict", f"{address}/?to=//a", f"{address}/absent", "--viewport", "phone", "-farray"
    )
    (written,) = Path("gazecast-out").glob("*.npy")
    assert np.load(written).shape == (844, 390) and "/?to=//a" in site.asked
    assert run.status == 1 and f"{site.url}/absent: the server answered 404" in run.err
    assert "secret" not in run.out + run.err + written.name


def test_a_missing_browser_is_explained(monkeypatch):
    monkeypatch.setenv(SETTING, "no-such-browser")
    with pytest.raises(GazecastError, match=f"{SETTING} is 'no-such-browser'"):
        gazecast.load("center").predict("page.html")


def test_only_typed_text_is_an_address():
    assert is_address("HTTPS://example.com") and not is_address(Path("https://example.com"))
    assert stem_of("https://example.com/a%20b/?c=..") == "example.com_a_b_c"


def test_a_selector_finds_its_element_in_each_version():
    versions = ["page.html", "page.html#moved", "page.html#none"]
    asked = ["cta=css:div[id=cta]", "top=0,0,100%,100", {"link": "css:body a"}]
    result = gazecast.compare(versions, asked, model="center", viewport="600x400")
    assert [one["cta"].bounds[0] for one in result.versions] == [20, 300, 20]
    assert [one.name for one in result.versions[2].regions] == ["cta", "top", "link"]
    assert "'cta' is not in page.html#none; its place in page.html is measured." in result.notes


def test_with_no_regions_elements_stand_in_and_are_followed_through_a_rewording():
    Path("new.html").write_text(
        PAGE.replace(">Start<", ">Buy now<").replace("left:20px;top:200", "left:60px;top:200")
    )
    old, new = gazecast.compare(["page.html", "new.html"], model="center").versions
    names = {"heading: Close your books", "button: Start", "link: Pricing", "picture: Team"}
    assert {one.name for one in new.regions} == names
    assert (old["button: Start"].bounds[0], new["button: Start"].bounds[0]) == (20, 60)


def test_a_selector_needs_a_web_page_and_a_match():
    with pytest.raises(GazecastError, match=r"blue\.png is not one"):
        gazecast.regions("blue.png", "cta=css:a.button", model="center")
    with pytest.raises(GazecastError, match="nothing that can be seen matches 'nav'"):
        gazecast.regions("page.html", "css:nav", model="center", viewport="300x200")
