from playwright.sync_api import expect

import mimicraft


def test_the_demo_learns_and_writes_a_report_that_stands_alone(run, tmp_path, browse):
    result = run("demo", "--quick", "--json", cwd=tmp_path)
    assert [result[agent]["games"] for agent in ("expert", "learned", "weak")] == [20, 6, 6]
    assert min(result["expert"]["win_rate"], result["learned"]["win_rate"]) > result["weak"]["win_rate"]
    assert len(result["strategies"]) == 2 and result["strategy_mix_distance"] < 0.2
    page = browse(tmp_path / result["report"])
    expect(page.locator("#rates")).to_contain_text(f"{result['learned']['win_rate']:.1%}")
    for figure in ("dendrogram", "over-time-1", "over-time-3", "frequencies", "errors"):
        expect(page.locator(f"#{figure} .trace").first).to_be_attached()
    expect(page.locator("#field")).to_be_visible()


def test_a_game_plays_in_a_browser_with_its_fog_and_belief(tmp_path, browse):
    model = tmp_path / "<img src=x onerror=fail()>.model"
    mimicraft.Model.load("pro-TvP").save(model)
    mimicraft.play(model, "easy", games=1, until="5:00", watch=tmp_path / "game.html", jobs=1)
    page = browse(tmp_path / "game.html")
    expect(page.locator("h1")).to_contain_text(model.name)
    expect(page.locator("#bank0")).to_contain_text("/ 15")
    prior = page.locator("#belief").inner_text()
    page.press("#scrub", "End")
    expect(page.locator("#seen")).not_to_have_text("Nothing yet.")
    assert page.locator("#belief").inner_text() != prior
    fogged = page.locator("#field").screenshot()
    page.uncheck("#fog")
    assert page.locator("#field").screenshot() != fogged
