import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mimicraft import Score, State
from mimicraft.production.manager import OrderManager
from mimicraft.rules import shipped_rules

RULES = shipped_rules("sc2", "5.0.14")


class Wish:
    def __init__(self, wants, agreement=1):
        self.wants, self.agreement = wants, agreement

    def wanted(self, state):
        if callable(self.wants):
            return np.isin(state.tree.names, self.wants(state))
        return np.isin(state.tree.names, self.wants) & (state.working == 0)


def start(wants, minerals=1000, gas=0, agreement=1, seed=0, race="Terran"):
    state = State(RULES, race, "Zerg")
    state.score(Score(0, minerals, gas, 0, 0, 12, 12, 15, 3))
    return OrderManager(Wish(wants, agreement), len(state.made), np.random.default_rng(seed)), state


def test_the_tech_tree_filters():
    manager, state = start(["Barracks", "Battlecruiser", "SupplyDepot"], gas=1000)
    assert manager.step(state) == ["SupplyDepot"]


def test_gas_is_paid_from_gas():
    manager, state = start(["Factory", "GhostAcademy"], gas=120)
    state.end(state.order("Barracks"))
    assert len(manager.step(state)) == 1
    state.gas = 150
    assert len(manager.step(state)) == 2


def test_two_predictions_in_a_row_must_agree():
    manager, state = start(["SCV"], agreement=2)
    assert manager.step(state) == []
    manager.policy.wants = []
    assert manager.step(state) == []
    manager.policy.wants = ["SCV"]
    assert [manager.step(state) for _ in range(4)] == [[], ["SCV"], [], ["SCV"]]


def test_each_game_has_its_own_favourite_when_money_is_short():
    firsts = set()
    for seed in range(20):
        manager, state = start(["SupplyDepot", "Refinery"], minerals=100, seed=seed)
        [first] = manager.step(state)
        assert manager.step(state) == [first]
        firsts.add(first)
    assert firsts == {"SupplyDepot", "Refinery"}


def test_an_order_changes_the_predictions_after_it():
    manager, state = start(lambda state: [] if state.work else ["SupplyDepot", "Refinery", "EngineeringBay"])
    assert len(manager.step(state)) == 1


def test_a_request_that_was_not_taken_up_is_dropped():
    manager, state = start(["SupplyDepot"], minerals=100)
    assert manager.step(state) == ["SupplyDepot"]
    manager.policy.wants = ["Refinery"]
    assert manager.step(state) == ["Refinery"]
    assert (state.minerals, state.work) == (100, [])


@given(st.sampled_from(RULES.races), st.integers(0, 1000))
def test_no_order_is_ever_illegal_or_unaffordable(race, seed):
    rng = np.random.default_rng(seed)
    manager, state = start(lambda state: rng.choice(state.tree.names, 30), seed=seed, race=race)
    had = set(RULES.start(race))
    for _ in range(25):
        state.minerals += rng.integers(600)
        state.gas += rng.integers(300)
        state.larvae += 1
        for name in manager.step(state):
            item = RULES.items[name]
            assert had.issuperset(item.needs) and had.intersection(item.made_by)
            assert item.kind != "upgrade" or name not in had
            state.order(name)
            assert min(state.minerals, state.gas) >= 0 and state.supply <= min(state.supply_cap, 200)
        for work in state.work[::2]:
            state.end(work)
            had.update(state.tree.items[work.item].names)
