"""The component that fights."""

from collections.abc import Iterable
from typing import Any

from mimicraft.adapters.sc2.chart import chart_of
from mimicraft.adapters.sc2.eyes import Eyes
from mimicraft.adapters.sc2.frame import frame_of
from mimicraft.adapters.sc2.ids import LOOPS, Catalog
from mimicraft.adapters.sc2.officer import Officer
from mimicraft.agent.observation import Command
from mimicraft.agent.skirmish import Skirmish
from mimicraft.micro.squad import Micro
from mimicraft.records.state import State
from mimicraft.rules import shipped_rules


class Squad:
    """Make it in `on_start`, and call `fight` in every `on_step`. `options` are those of `Micro`."""

    def __init__(self, bot: Any, **options: Any) -> None:
        frame_of(bot)
        chart_of(bot)
        self._bot, self._catalog = bot, Catalog(shipped_rules("sc2", "5.0.3"))
        options.setdefault("step", min(max(bot.client.game_step / LOOPS, 0.25), 1))
        self._skirmish, self._officer = Skirmish(Micro(**options)), Officer(self._catalog)
        self._enemy, self._due = None, 0.0

    def fight(self, units: Iterable[Any], goal: Any = None) -> None:
        """Those near an enemy fight as the Bayesian unit; the rest attack towards `goal`."""
        frame, bot = frame_of(self._bot), self._bot
        if frame.time < self._due:
            return
        self._due = frame.time + self._skirmish.micro.step - bot.client.game_step / LOOPS / 2
        if bot.enemy_race != self._enemy:
            self._enemy, enemy = bot.enemy_race, bot.enemy_race.name.replace("Random", "Terran")
            self._state = State(self._catalog.rules, bot.race.name, enemy)
            self._eyes = Eyes(self._state, self._catalog)
        for number in frame.upgrades & self._catalog.upgrades.keys():
            if (index := self._state.tree.index.get(self._catalog.upgrades[number].name)) is not None:
                self._state.standing[index] = 1
        tags = {unit.tag for unit in units}
        seen = self._eyes.look(frame, (one for one in frame.own if one.tag in tags or one.unit.is_structure))
        march = [] if goal is None else [Command("attack_move", list(tags), complex(*goal.position[:2]))]
        self._officer.keep_only(tags)
        self._officer.command(march + self._skirmish.command(seen), seen, frame)
