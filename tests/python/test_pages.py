"""The page of a result, and its frame in a notebook."""

import html
import os
import re
import subprocess
import sys
import types
from pathlib import Path

import pytest

import settle


@pytest.fixture
def runs(stand_in):
    stand_in('echo >>runs; exec "$real" "$@"')
    return lambda: len(Path("runs").read_text())


@pytest.fixture
def notebook(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", types.ModuleType("ipykernel"))


def test_a_script_draws_the_page_only_on_request(runs, monkeypatch):
    Path("mine.stab").write_text(settle.show("dijkstra"))
    report = settle.check("mine.stab", "ring:3")
    assert runs() == 2
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir("/")
        page = report.page()
    assert (report.page(), runs()) == (page, 3)
    settle.check("mine.stab", "ring:3", html="page.html")
    assert page == Path("page.html").read_text()


def test_drawing_the_page_leaves_the_other_files_alone():
    report = settle.simulate("dijkstra", "ring:3", tikz="figure.tex")
    Path("figure.tex").write_text("edited")
    assert "dijkstra" in report.page()
    assert Path("figure.tex").read_text() == "edited"


def test_the_page_of_a_changed_protocol_is_refused():
    Path("mine.stab").write_text(settle.show("dijkstra"))
    report = settle.check("mine.stab", "ring:3")
    Path("mine.stab").write_text(settle.show("herman"))
    with pytest.raises(settle.Error, match="another report"):
        report.page()


@pytest.mark.parametrize("wish", [True, "page.html"])
def test_a_page_that_is_asked_for_needs_no_second_run(runs, wish):
    assert "everyone_served" in settle.check("dijkstra", "ring:3", html=wish).page()
    assert runs() == 1


@pytest.mark.parametrize(
    "command",
    [
        lambda: settle.check("dijkstra", "ring:3"),
        lambda: settle.sweep("dijkstra", "ring:3"),
        lambda: settle.sample("dijkstra", "ring:3", runs=5),
        lambda: settle.prove("independent_set", property="convergence"),
    ],
)
def test_a_notebook_shows_the_page_of_the_one_run(runs, notebook, command):
    assert command()._repr_html_().startswith('<iframe sandbox="allow-scripts" ')
    assert runs() == 1


def test_a_notebook_shows_text_if_there_is_no_page(notebook):
    large = settle.simulate("independent_set", "ring:2000", steps=1)
    assert len(large.json["long_trace"]["steps"]) == 1
    assert large._repr_html_() is None
    assert settle.check("dijkstra", "ring:3", html=False)._repr_html_() is None
    assert settle.sweep("dijkstra", "ring:3")[0]._repr_html_() is None


def test_the_framed_page_works_and_cannot_reach_the_notebook(tmp_path):
    Path("odd.dot").write_text('graph { "\\"></iframe></script><h1>out</h1>" -- b }')
    frame = settle.check("bfs", "odd.dot")._repr_html_()
    assert re.fullmatch("<iframe [^<>]*></iframe>", frame)

    # The probe presses Down, which changes the page's address, and reports what it then sees.
    probe = """<script>
      addEventListener("hashchange", () => {
        let reach = "open";
        try { parent.document; } catch { reach = "closed"; }
        parent.postMessage([location.href, reach].join(" "), "*");
      });
      const down = new KeyboardEvent("keydown", {key: "ArrowDown", bubbles: true});
      addEventListener("load", () => setTimeout(() => document.body.dispatchEvent(down)));
    </script></body>"""
    frame = frame.replace(html.escape("</body>"), html.escape(probe))
    listener = "<script>onmessage = event => { document.title = event.data; };</script>"
    Path("notebook.html").write_text(listener + frame)
    flags = "headless disable-gpu disable-quic no-first-run disable-sync disable-component-update"
    flags += " disable-background-networking dump-dom virtual-time-budget=5000"
    # Virtual time covers the frame only if it stays in the process of the notebook.
    flags += " disable-features=IsolateSandboxedIframes"
    flags += " no-sandbox" if os.geteuid() == 0 else ""
    browser = [
        "chromium",
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={tmp_path}/c",
    ]
    shown = subprocess.run(
        [*browser, (tmp_path / "notebook.html").as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert "<title>about:srcdoc#convergence closed</title>" in shown.stdout
