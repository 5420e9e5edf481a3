import html
import json
import os
import shutil
import subprocess

import lxml.html
import pytest

from kovi.evaluation.report import AttentionMap, write_report
from kovi.files import BUNDLED_SENSES

MARKUP = '<img src="x" class="injected"> {{ 7 * 7 }} &amp;'


def render(folder, comparison, text="note"):
    system = comparison.rows[0].outputs[0].system
    attention = AttentionMap(system, [text] * 40, [text], [[0.025] * 40])
    write_report(folder / "report.html", text, text, [comparison], [attention], BUNDLED_SENSES)
    return (folder / "report.html").read_text("utf-8")


def test_the_page_shows_the_scores_and_marks_a_significant_gain(comparison, tmp_path):
    page = lxml.html.fromstring(render(tmp_path, comparison))
    baseline, better = page.xpath("//*[@id='scores']//tr[td]")
    for found in comparison.rows[1].estimates.values():
        assert f"{found.score:.2f} [{found.low:.1f}, {found.high:.1f}]" in better.text_content()
    assert "over 2 seeds" in better.text_content()
    assert [len(row.find_class("better")) for row in (baseline, better)] == [0, 4]
    assert all(address.startswith(("#", "data:")) for _, _, address, _ in page.iterlinks())
    assert all(page.get_element_by_id(link[1:]) is not None for link in page.xpath("//a/@href"))


def test_corpus_text_stays_text(compared, tmp_path):
    comparison = compared([f"배 {MARKUP}"], [f"lê {MARKUP}"], [MARKUP], [""])
    page = lxml.html.fromstring(render(tmp_path, comparison, MARKUP))
    assert not page.find_class("injected")
    assert page.get_element_by_id("sentences").text_content().count(MARKUP) == 3


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_a_browser_fits_the_page_to_wide_and_narrow_screens(comparison, tmp_path):
    # The report allows no script, so a page around it does the measuring.
    page = html.escape(render(tmp_path, comparison, "x" * 200))
    frames = "".join(f'<iframe width="{width}" srcdoc="{page}"></iframe>' for width in (360, 1280))
    measure = """<script>onload = () => document.title = JSON.stringify(
        [...document.querySelectorAll("iframe")].map(({contentDocument: page}) => ({
            overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
            drawn: [...page.images].map(image => image.naturalWidth > 0),
        })))</script>"""
    (tmp_path / "frames.html").write_text(f"<meta charset=utf-8>{frames}{measure}", "utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--dump-dom"]
    flags += ["--disable-sync", "--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [
        "chromium",
        *flags,
        f"--user-data-dir={tmp_path / 'profile'}",
        tmp_path / "frames.html",
    ]
    shown = subprocess.run(command, capture_output=True, check=True, timeout=60).stdout
    measured = json.loads(lxml.html.fromstring(shown).findtext(".//title"))
    assert measured == [{"overflow": 0, "drawn": [True]}] * 2
