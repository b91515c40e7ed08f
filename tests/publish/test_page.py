"""The page, driven in Chromium."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from derive import Derivation, dimension, matrix
from verify.checking.sections import Section
from verify.config import Config
from verify.findings import Declaration, Finding, Place
from verify.judge import Verdict
from verify.walk import page_of, walk

NOTES = r"""
% verify: A, B \in \mathbb{R}^{n \times n}
\[ C := A B \]
\[ C^\top = B^\top A^\top = A^\top B^\top \]
\[ \int <img src=x onerror=alert(1)> \mystery = \text{</math><img src=x>} \]
"""


class Tab:
    def __init__(self, browser, file):
        self.browser, self.file = browser, file

    def open(self, anchor="", *, width=1280, scripts=True, media="screen", scheme="light"):
        send = self.browser.execute_cdp_cmd
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        send("Emulation.setDeviceMetricsOverride", metrics)
        send("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        send("Emulation.setEmulatedMedia", {"media": media, "features": features})
        self.browser.get("about:blank")
        self.browser.get(self.file.as_uri() + anchor)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def visible(self, selector, what="id"):
        script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.browser.execute_script(f"{script}.map(e => e.{what})", selector)

    def click(self, selector):
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", self.find(selector))
        self.find(selector).click()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def is_dark(self):
        colour = self.find("body").value_of_css_property("background-color")
        return int(colour.partition("(")[2].partition(",")[0]) < 128


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    walk("ols", "ridge.risk", to=(file := tmp_path_factory.mktemp("page") / "ols.html"))
    return file


@pytest.fixture
def tab(chromium, lecture):
    yield Tab(chromium, lecture)
    assert chromium.get_log("browser") == []


def test_keys_and_buttons_step_through(tab):
    tab.open("#ols.unbiased")
    assert len(tab.visible(".step")) > 98
    tab.press(Keys.RIGHT)
    assert tab.visible(".lesson") == ["ols.unbiased"] and tab.visible(".step") == []
    tab.press(Keys.RIGHT, Keys.SPACE)
    assert tab.visible(".step") == ["ols.unbiased:1", "ols.unbiased:2"]
    assert tab.browser.current_url.endswith("#ols.unbiased:2")
    tab.click("[data-do=back]")
    assert tab.visible(".step") == tab.visible(".current") == ["ols.unbiased:1"]
    tab.press(Keys.PAGE_DOWN * 3)
    assert tab.visible(".lesson") == ["ols.variance"]
    tab.click("[data-do=mode]")
    assert len(tab.visible(".step")) > 98


def test_a_step_has_a_link_and_unfolds(tab):
    tab.open("#ols.projection:3")
    assert tab.visible(".current") == ["ols.projection:3"] and tab.visible(".unfolded") == []
    tab.press("u")
    (words,) = tab.visible(".unfolded", "textContent")
    assert "Finer steps" in words and "rank" in words and "for all dimensions" in words


def test_a_switch_fells_steps_and_shows_the_counterexample(tab):
    tab.open()
    assert tab.visible(".outcome") == []
    tab.click("[id='ols.variance'] .chip.weaker")
    assert tab.visible("[id='ols.variance'] .step[data-fate=falls]") == ["ols.variance:3"]
    assert "with probability" in tab.visible("[id='ols.variance'] .outcome", "textContent")[0].replace(
        "\xa0", " "
    )
    fallen = tab.visible(".node[data-fate=falls]", "dataset.name")
    assert "ols.excess_risk" in fallen and "ols.risk" not in fallen
    tab.click("[id='ols.variance'] .chip.weaker")
    assert tab.visible(".outcome, .step[data-fate], .node[data-fate]") == []


def test_the_graph_leads_to_the_lessons(tab):
    tab.open()
    tab.click(".node[data-name='ols.risk']")
    tab.press("a")
    assert tab.visible(".lesson") == ["ols.risk"]
    tab.browser.back()
    assert tab.visible(".map") == [""]


def test_a_slider_redraws_its_picture(tab):
    tab.open()
    figure = "[id='ols.variance'] figure"
    before = tab.find(f"{figure} .shown").get_attribute("innerHTML")
    tab.find(f"{figure} input").send_keys(Keys.RIGHT)
    assert tab.find(f"{figure} output").text == "40" and len(tab.visible("figure")) == 4
    assert tab.find(f"{figure} .shown").get_attribute("innerHTML") != before


def test_all_can_be_read_and_answered_without_scripts(tab):
    tab.open(scripts=False)
    assert not tab.find(".toolbar").is_displayed() and tab.find("[id='ols.training_error:10']").is_displayed()
    assert tab.find("figure .shown").is_displayed() and not tab.find(".hunt .example").is_displayed()
    for selector in (".hunt > summary", ".hunt .right > summary", ".outcome.falls > summary"):
        tab.click(selector)
    assert tab.find(".hunt .example").is_displayed() and tab.find(".outcome.falls .example").is_displayed()


def test_a_phone_needs_no_scrolling_sideways(tab):
    tab.open(width=375)
    assert tab.browser.execute_script("return document.documentElement.scrollWidth") <= 375
    assert max(tab.visible(".formula", "scrollWidth - e.clientWidth")) <= 1


def test_the_theme_follows_the_reader_and_print_is_whole_and_light(tab):
    tab.open(scheme="dark")
    assert tab.is_dark()
    tab.press("d")
    assert not tab.is_dark()
    tab.open("#ols.unbiased:1", scheme="dark", media="print")
    assert not tab.is_dark() and len(tab.visible(".step")) > 98 and tab.visible(".toolbar") == []


def test_every_character_is_in_the_embedded_font(tab):
    from base64 import b64decode
    from io import BytesIO

    from fontTools.ttLib import TTFont

    from verify.walk.font import font_address

    tab.open()
    assert tab.browser.execute_script("return document.fonts.ready.then(f => [...f].map(e => e.status))") == [
        "loaded"
    ]
    glyphs = TTFont(BytesIO(b64decode(font_address().partition(",")[2]))).getBestCmap()
    characters = "".join(tab.visible("header, nav, main, footer", "textContent"))
    assert {c for c in characters if c.isprintable() and ord(c) not in glyphs} == set()


def test_a_document_is_coloured_by_verdict(tab, tmp_path):
    (tmp_path / "notes.tex").write_text(NOTES)
    tab.file = tmp_path / "notes.html"
    walk(tmp_path / "notes.tex", to=tab.file)
    tab.open()
    verdicts = tab.visible(".step", "classList[1]")
    assert verdicts[:3] == ["assumed", "proved", "refuted"] and set(verdicts[3:]) == {"unchecked"}
    marks = tab.browser.find_elements(By.CSS_SELECTOR, ".mark")
    assert len({mark.value_of_css_property("color") for mark in marks}) == 4
    assert tab.find(".refuted .example").is_displayed() and tab.visible("img") == []


def test_a_slip_is_unfolded_and_a_step_that_follows_names_its_guess(tab, tmp_path):
    guess = Declaration("C = <img src=x>", Place("notes.tex", 2))
    steps = tuple(
        Finding(
            verdict, "a", "=", "b", place=Place("notes.tex", 5), guesses=(guess,), wanted=("<img src=x>",)
        )
        for verdict in (Verdict.FOLLOWS, Verdict.SUSPECT, Verdict.UNCHECKED, Verdict.REFUTED)
    )
    tab.file = tmp_path / "notes.html"
    page = page_of([Section("notes", "", (steps,), is_document=True)], Config(), None, finer=False)
    tab.file.write_text(page, encoding="utf-8")
    tab.open()
    assert tab.visible(".step[open]", "classList[1]") == ["suspect", "refuted"]
    assert tab.find(".note.suspect").text == "There is probably a slip in step 2."
    marks = tab.browser.find_elements(By.CSS_SELECTOR, ".mark")
    assert len({mark.value_of_css_property("color") for mark in marks}) == 4
    tab.click(".step.follows .formula")
    assert "FOLLOWS FROM\nC = <img src=x> (line 2)" in tab.find(".step.follows").text
    assert tab.browser.find_elements(By.CSS_SELECTOR, "img") == []


def test_words_stay_words(tab, tmp_path):
    words = """"'></title></script><img src=x onerror=alert(1)> {{ 7 * 7 }} &lt;"""
    A = matrix(r"\text{<img src=x>}", dimension("n"), 2)
    first = Derivation(words, words).start(A.T.T).equals(A, words).pitfall(words, A.T * A > 0)
    tab.file = tmp_path / "odd.html"
    walk(first, Derivation("next").start(A).equals(A, words, first), to=tab.file, title=words)
    tab.open()
    assert tab.browser.title == tab.find("h1").text == tab.find(".reason").text == words
    assert tab.browser.find_elements(By.CSS_SELECTOR, "img") == []
    tab.click(".node")
    tab.press("a", Keys.RIGHT)
    assert len(tab.visible(".step")) == 1


def test_the_page_works_in_a_notebooks_frame(tab, tmp_path):
    tab.file = tmp_path / "cell.html"
    tab.file.write_text(f"<meta charset=utf-8>{walk('ols.unbiased')._repr_html_()}", encoding="utf-8")
    tab.open()
    tab.browser.switch_to.frame(0)
    tab.click("[data-do=next]")
    tab.click("[data-do=next]")
    assert tab.visible(".step") == ["ols.unbiased:1"]
    tab.browser.switch_to.default_content()
