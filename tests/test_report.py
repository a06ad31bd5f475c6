import pytest
from forge import simple_game
from playwright.sync_api import expect

import mimicraft

NAME = "</script><img src=x onerror=fail()>\"'{{7*7}}"


def test_the_report_has_every_part_fits_a_phone_and_keeps_names_as_text(run, folder, tmp_path, browse):
    game = simple_game(99)
    game.seats[0][0] = NAME
    game.save(tmp_path / "more" / "named.SC2Replay")
    (tmp_path / "more" / "<b>broken.rep").write_bytes(b"<b>")
    result = run(
        "report",
        folder,
        tmp_path / "more",
        "-m",
        "TvP",
        "-o",
        tmp_path / "r.html",
        "--clusters",
        2,
        "-j",
        1,
        "--json",
    )
    assert (result["report"], result["games"]) == (str(tmp_path / "r.html"), 13)
    page = browse(tmp_path / "r.html")
    listed = mimicraft.find_strategies([folder, tmp_path / "more"], "TvP", clusters=2)["strategies"]
    for strategy in listed:
        expect(page.locator("#strategies tr", has_text=strategy["name"]).first).to_contain_text(
            f"{strategy['share']:.0%}"
        )
    for chart in ("dendrogram", "over-time-1", "sharpening", "plan-1"):
        expect(page.locator(f"#{chart} .trace").first).to_be_attached()
    shown = {
        "builds": "Supply Depot",
        "meetings": "100%",
        "mistakes": "Marine",
        "where": NAME,
        "aside": "<b>broken.rep",
    }
    for part, text in shown.items():
        expect(page.locator(f"#{part}")).to_contain_text(text)
    assert not page.locator("img, b").count() and str(tmp_path) not in page.content()
    page.set_viewport_size({"width": 360, "height": 700})
    page.reload()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_tables_own_words_stay_text_in_the_charts(tmp_path, browse):
    rows = [f"{40 + n % 7},{60 + n}," + (f"{100 + n},fast" if n % 2 else ",slow") for n in range(30)]
    (tmp_path / "table.csv").write_text("\n".join(["A,B,<a href=x>C</a>,label", *rows]), encoding="utf-8")
    mimicraft.write_report(tmp_path / "table.csv", tmp_path / "r.html")
    page = browse(tmp_path / "r.html")
    page.locator("#over-time-1 .nsewdrag").hover(force=True)
    expect(page.locator("#strategies")).to_contain_text("<a href=x>C</a>")
    assert page.locator("a").count() == page.locator("nav a").count()


def test_it_replaces_no_other_file_and_takes_no_other_model(folder, tmp_path):
    (tmp_path / "mine.html").write_text("mine", encoding="utf-8")
    with pytest.raises(mimicraft.InputError, match="not a page of ours"):
        mimicraft.write_report(folder, tmp_path / "mine.html", "TvP")
    with pytest.raises(mimicraft.InputError, match="model is for PvZ, not TvP"):
        mimicraft.write_report(folder, tmp_path / "r.html", "TvP", model="pro-PvZ")
    mimicraft.battle(games=1, units=1, watch=tmp_path / "battle.html")
    with pytest.raises(mimicraft.InputError, match="of this kind"):
        mimicraft.write_report(folder, tmp_path / "battle.html", "TvP")


def test_a_model_is_scored_only_on_the_side_that_it_predicts(data, tmp_path):
    table = data / "openings" / "weber" / "scmPvT_Protoss_Mid.arff"
    for model, cause in (("broodwar-PvT", "no table describes Terran"), ("pro-ZvZ", "score it on replays")):
        with pytest.raises(mimicraft.InputError, match=cause):
            mimicraft.write_report(table, tmp_path / "r.html", model=model)
