import pytest

import mimicraft
from mimicraft import InputError
from mimicraft.readers.tables.timings import read_table

CLEAN = "Pylon,Gateway,Core,label\n40,78.5,,Gates\n45,90,130,Tech\n"
ARFF = "% games\n@relation x\n@attribute Pylon numeric\n@ATTRIBUTE 'Gateway' real\n@attribute Core real\n"


def read(tmp_path, text, unit=None):
    (tmp_path / "table.csv").write_bytes(text.encode())
    return [(build.timings, build.labels) for build in read_table(tmp_path / "table.csv", unit).builds]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("78.5", "7.85E+01").replace("label\n", "label\n-,-,-,\n"),
        "My games,,,\n\n" + CLEAN.replace("\n", "\n,,,\n"),
        CLEAN.replace("78.5", "1:18.5").replace("130", "2:10").replace(",", ", "),
        *(CLEAN.replace(",,", f",{never},") for never in ("0", "-1", "?", "N/A")),
        ARFF + "@attribute label {Gates,Tech}\n@data\n40,78.5,?,Gates\n% one more\n45,90,130,'Tech'\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == [
        ({"Pylon": 40, "Gateway": 78.5}, ("Gates",)),
        ({"Pylon": 45, "Gateway": 90, "Core": 130}, ("Tech",)),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,label\n1500,4000,x\n", "seconds or frames.*--unit"),
        ("a;b;label\n1.500;4.000;x\n", "line 2.*decimals or thousands"),
        (CLEAN + "50,soon,1,Tech\n", "line 4, Gateway: 'soon'"),
        (CLEAN + "1,2,3,Tech,5\n", "line 4: 5 cells"),
        ("a,b,c\n1:10:00,2:20:00,3:30:00\n", "took for hours"),
        ("a,A,label\n1,2,x\n", "2 columns are named"),
        ("1,2\n3,4\n", "no header"),
        ("a,b\n", "no rows"),
        ("a,b,label\n40,78 s,x\n", "line 2, b: '78 s'"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_frames_become_seconds(tmp_path):
    assert read(tmp_path, "a,b\n1500,4000\n", "frames")[0][0] == pytest.approx({"a": 63, "b": 168})


def test_equal_rows_of_a_narrow_table_are_different_games(tmp_path):
    (tmp_path / "table.csv").write_text("a,b\n" + "40,60\n" * 5, encoding="utf-8")
    assert mimicraft.find_strategies(tmp_path / "table.csv")["games"] == 5


def test_webers_table_is_learned_and_scored_with_each_game_once(data, run, tmp_path):
    weber, model = data / "openings" / "weber", tmp_path / "model"
    learned = run("learn", weber, "--matchup", "TvP", "-o", model, "--json")
    assert (learned["games"], learned["duplicates"]) == (826, 2 * 1139 - 826)  # as ARFF and as CSV
    scores = run("evaluate", model, weber / "scmPvT_Protoss_Mid.csv", "--json")
    assert scores["games"] == 83 and scores["openings"]["accuracy"] > 0.8
    seen = ["Citadel of Adun@3:30", "Templar Archives@4:20"]
    assert next(iter(run("scout", model, "--saw", *seen, "--json")["openings"])) == "FastDT"
    assert "openings only" in run("advise", model, next(data.rglob("*.SC2Replay")), "--at", 9, ok=False)
