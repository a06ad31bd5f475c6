import pytest
from forge import Forge, encode, simple_game
from forge_broodwar import DEPOT, DRONE, SCV, Rep
from forge_broodwar import pack as pack_rep
from fuzz import Mutator, outcome
from hypothesis import given
from hypothesis import strategies as st

import mimicraft
from mimicraft.readers.files import MAX_FILE_BYTES
from mimicraft.readers.sc2.replay import parse_replay
from mimicraft.readers.sc2.tagged import decode

GOOD = simple_game(0).data()

values = st.recursive(
    st.none() | st.integers(-(2**61), 2**61) | st.binary(max_size=200),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.integers(0, 300), inner, max_size=4),
    max_leaves=12,
)


@given(values)
def test_any_value_decodes_to_itself(value):
    assert decode(encode(value), "test") == value


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a StarCraft II replay"),
        (GOOD.replace(b"StarCraft II replay", b"Heroes of the Storm"), "not a StarCraft II replay"),
        (GOOD[:-100], "truncated"),
        (GOOD[:-300] + bytes(100) + GOOD[-200:], "damaged"),
        (Forge().data(claimed_size=1 << 31), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_in_one_line_with_its_path_and_cause(tmp_path, contents, cause):
    path = tmp_path / "game.SC2Replay"
    path.write_bytes(contents)
    with pytest.raises(mimicraft.InputError, match=rf"game\.SC2Replay: .*{cause}") as error:
        mimicraft.read_replay(path)
    assert "\n" not in str(error.value)


def test_a_huge_file_a_folder_and_a_missing_file_are_refused(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    for name, cause in (("huge", "too large"), (".", "a folder"), ("missing", "cannot be read")):
        with pytest.raises(mimicraft.InputError, match=cause):
            mimicraft.read_replay(tmp_path / name)


@pytest.mark.parametrize("seed", range(4))
def test_a_mutated_replay_gives_a_sound_record_or_an_input_error(seed):
    rep = (
        Rep()
        .train(1, SCV, at=1)
        .morph(1, DRONE, [1, 2])
        .build(50, DEPOT, 5, x=10)
        .click(2, 5, 9, 9)
        .leave(99, 0)
    )
    mutate = Mutator(GOOD if seed % 2 else pack_rep(rep.header(), rep.commands()), seed)
    assert {outcome(mutate()) for _ in range(300)} == {"record", "refused"}


def test_fields_and_events_of_a_later_patch_are_passed_over():
    game = Forge(build=123456)
    game.event(50, 1, 999, 1, "SCV", 1, 1, 20, 20, game.halls[1], 1, "Train", [(1, 2), "new"], {3: None})
    game.event(60, 42, "a new kind of event", [1, 2, 3, 4])
    assert [order.item for order in parse_replay(game.data()).players[0].orders] == ["SCV"]
