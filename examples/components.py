"""The three components in a bot of your own. Start `mimicraft serve`, and then:

python examples/components.py --GamePort 5000 --OpponentId hard
"""

from sc2.bot_ai import BotAI
from sc2.data import Race

from mimicraft.adapters.sc2 import OpeningTracker, Production, Squad, join


class MyBot(BotAI):
    async def on_start(self):
        self.production, self.squad = Production(self), Squad(self)
        self.tracker = OpeningTracker(self, history="data/opponents.json")

    async def on_step(self, iteration):
        await self.production.step()
        self.tracker.step()
        army = self.units.filter(lambda unit: unit.can_attack).tags_not_in(self.workers.tags)
        attacks = self.supply_army > 50
        target = self.enemy_structures.closest_to(self.start_location) if self.enemy_structures else None
        self.squad.fight(
            army, (target or self.enemy_start_locations[0]) if attacks else self.main_base_ramp.top_center
        )

    async def on_end(self, result):
        if self.time:  # python-sc2 also comes here when on_start has failed
            print("The enemy's likeliest opening:", next(iter(self.tracker.belief)))
            self.tracker.remember()


if __name__ == "__main__":
    print(join(MyBot(), Race.Protoss))
