"""The page, in Chromium."""

import re
from pathlib import Path

import pytest
from samples import ELVES

from dorobeth import Names

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
WORDS = ".tab:not([hidden]) .words"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def expect(need):
    expect = need("playwright.sync_api").expect
    expect.set_options(timeout=30_000)
    return expect


def shown(page, selector):
    return page.locator(f".tab:not([hidden]) {selector}")


def field(page, name):
    return shown(page, f"[name={name}]")


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def test_it_opens_on_fresh_names_to_copy_keep_and_download(visit, expect, us_names):
    page = visit()
    expect(page.locator(WORDS)).to_have_count(36)
    names = us_names.sample(36, seed=int(field(page, "seed").input_value()))
    assert page.locator(WORDS).all_inner_texts() == names
    click(page, "Copy all")
    assert clipboard(page).splitlines() == names
    with page.expect_download() as download:
        click(page, "Download")
    assert Path(download.value.path()).read_text("utf-8").splitlines() == names
    click(page, f"Keep {names[1]}")
    click(page, "Invent more")
    expect(page.locator(WORDS)).not_to_have_text(names)
    page.reload()
    expect(shown(page, ".favourites li")).to_have_text([names[1]])


def test_a_link_reproduces_a_blend_with_its_open_trace(visit, expect):
    page = visit("names?style=de&seed=5&part=first")
    click(page, "Blend in another")
    field(page, "style").last.select_option("myth")
    field(page, "shares").last.fill("100")
    field(page, "contains").fill("a, r")
    blend = Names.builtin(["de", "myth"], part="first", shares=[50, 100])
    names = blend.sample(36, seed=5, contains=["a", "r"])
    expect(page.locator(WORDS)).to_have_text(names)
    page.locator(WORDS).nth(2).click()
    click(page, "Copy link")
    other = visit(clipboard(page).partition("#")[2])
    expect(other.locator(WORDS)).to_have_text(names)
    expect(other.locator(".stack .made")).to_have_text(names[2])


def test_a_pasted_list_is_counted_and_the_field_to_blame_is_marked(visit, expect):
    page, elves = visit("names?from=own&seed=1"), Names.from_list(ELVES)
    field(page, "own").fill("\n".join(ELVES))
    field(page, "max_length").fill("6")
    expect(page.locator(".count")).to_have_text(f"{elves.count_possible(max_length=6)} names fit.")
    field(page, "starts_with").fill("aaa")
    expect(field(page, "starts_with")).to_have_accessible_description(
        re.compile('No name from this source can meet Starts with "aaa"')
    )
    expect(shown(page, ".empty")).to_contain_text("No name from this source")
    click(page, "Change it")
    expect(field(page, "starts_with")).to_be_focused()
    field(page, "starts_with").fill("")
    expect(page.locator(WORDS)).to_have_text(elves.sample(36, seed=1, max_length=6))
    expect(page.locator(".error")).to_have_count(0)


def test_a_list_of_full_names_can_be_split(visit, expect):
    people = [f"{first} {last}" for first, last in zip(ELVES, reversed(ELVES), strict=True)]
    page = visit("names?from=own&seed=1&n=4")
    field(page, "own").fill("\n".join(people))
    page.get_by_label("Split into first and last names").check()
    expect(page.locator(WORDS)).to_have_text(Names.from_list(people).part("full").sample(4, seed=1))
    page.reload()
    page.locator(WORDS).first.click()
    expect(page.locator(".stack")).to_have_count(2)


def test_a_styles_list_can_be_edited(visit, expect):
    page = visit("names?style=wales")
    click(page, "Edit this list")
    expect(field(page, "own")).to_have_value(re.compile("Aberystwyth"))
    expect(shown(page, ".learned")).to_contain_text("Learned")


def test_a_result_is_traced_and_walked_by_keyboard(visit, expect):
    page, elves = visit("names?from=served&model=elves&seed=1"), Names.from_list(ELVES)
    name = elves.sample(seed=1)[0]
    page.locator(WORDS).first.press("Enter")
    sources = [piece.source for piece in elves.explain(name).pieces]
    expect(page.locator(".stack > span")).to_have_text([name, *sources])
    colour = "rows => rows.map(row => getComputedStyle(row.querySelector('.used')).color)"
    inks = page.locator(".stack > span:not(.made)").evaluate_all(colour)
    assert len(set(inks)) == len(set(sources)) > 1
    for letter in name.lower()[:3]:
        expect(page.locator(".fork button.taken span")).to_have_text(letter)
        page.get_by_role("button", name="Next step").press("Enter")
    expect(page.locator(".fork .state")).to_have_text(name[:3])
    page.locator(".trail button").first.click()
    other = next(each for each in elves.probabilities() if each != name[0].lower())
    page.get_by_role("button", name=re.compile(rf"^{other} ?\d")).press("Enter")
    expect(page.locator(".fork .state")).to_have_text(other.upper())
    page.keyboard.press("Escape")
    expect(page.locator(".trace")).to_have_count(0)
    expect(page.locator(WORDS).first).to_be_focused()


def test_a_dropped_book_stays_text_and_outlives_its_upload(visit, expect, api):
    page = visit("text?seed=1&n=2")
    expect(page.locator(WORDS)).to_have_count(2)
    text = f"We like {MARKUP} at noon. They hate {MARKUP} at night."
    files = page.evaluate_handle(
        """([text, name]) => {
            const files = new DataTransfer();
            files.items.add(new File([text], name));
            return files;
        }""",
        [text, f"{MARKUP}.txt"],
    )
    with page.expect_response(re.compile("api/uploads")) as uploaded:
        page.dispatch_event("#text-tab", "drop", {"dataTransfer": files})
    expect(page.locator(WORDS).first).to_contain_text(MARKUP)
    api.delete(f"uploads/{uploaded.value.json()['model']}")
    page.locator(WORDS).first.click()
    expect(page.locator(".quotes small").first).to_have_text(f"{MARKUP}.txt, line 1")
    assert not page.locator("img").count()
    click(page, "Copy link")
    expect(page.locator("#toast")).to_have_text("A link cannot hold your file.")


def test_rules_show_their_results_and_errors(visit, expect):
    page = visit("rules?n=1")
    field(page, "rules").fill('{"origin": "#pet.a#", "pet": "owl"}')
    expect(page.locator(WORDS)).to_have_text(["an owl"])
    page.locator(WORDS).click()
    page.reload()
    expect(page.locator(".quotes .quotes li")).to_have_text(["pet.a an owl"])
    field(page, "rules").fill('{"origin": "#pets#", "pet": "owl"}')
    expect(field(page, "rules")).to_have_accessible_description(re.compile('Rule "origin".*pets'))


def test_a_code_book_is_made_and_printed(visit, expect):
    page = visit("codes")
    field(page, "title").fill(" ")
    field(page, "entries").fill("")
    click(page, "Make the book")
    expect(field(page, "entries")).to_have_accessible_description(re.compile("1 to 500 things"))
    field(page, "entries").fill(f"place: Gate 4\n\n{MARKUP}")
    click(page, "Make the book")
    rows = page.frame_locator(".sheet").locator("tbody").first.locator("tr")
    expect(rows).to_have_count(2)
    expect(rows.filter(has_text=MARKUP)).to_have_count(1)
    page.evaluate("frames[0].print = () => { window.printed = true }")
    click(page, "Print")
    assert page.evaluate("window.printed")


@pytest.mark.parametrize(
    "device", [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}], ids=["desk", "phone"]
)
def test_every_tab_fits_the_screen_and_axe_finds_nothing_serious(visit, need, device):
    axe = need("axe_playwright_python.sync_playwright").Axe()
    page = visit("codes", reduced_motion="reduce", **device)
    states = {
        "codes": ".empty",
        "names?style=de&style=fi&seed=1&n=6&open=0": ".fork .state",
        "text?from=served&model=book&seed=1&n=2&open=0": ".fork .state",
        "rules?seed=1&n=1&open=0": ".trace h3",
        "rules?rules=%7B": ".error",
    }
    for fragment, ready in states.items():
        page.evaluate("fragment => { location.hash = fragment }", fragment)
        shown(page, ready).wait_for()
        violations = axe.run(page).response["violations"]
        assert not [each for each in violations if each["impact"] in ("serious", "critical")]
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
