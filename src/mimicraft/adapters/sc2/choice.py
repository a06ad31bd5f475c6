"""Which of a bot's models plays this game."""

import os
from collections.abc import Sequence
from typing import Any

from mimicraft.errors import InputError
from mimicraft.models.model import Model, opened

Source = Model | str | os.PathLike[str]
FIRST_WORKER = 10  # seconds


def loaded(bot: Any, sources: Sequence[Source]) -> list[Model]:
    """Those of the bot's race. With none given, the shipped ones that this game may need."""
    race, enemy = bot.race.name, bot.enemy_race.name
    shipped = [f"pro-{race[0]}v{other}" for other in ("TPZ" if enemy == "Random" else enemy[0])]
    models = [opened(source) for source in sources or shipped]
    for model in models:
        if model.game not in (None, "sc2"):
            raise InputError(f"the bot plays StarCraft II, and this model is of {model.game}")
    if not (
        own := [model for model in models if model.rules and model.matchup and model.matchup.race == race]
    ):
        raise InputError(
            f"the bot is {race}, and no model is: they play {', '.join(str(m.matchup) for m in models)}"
        )
    return own


def choose(models: Sequence[Model], bot: Any) -> tuple[Model, str]:
    """With the enemy's race. A Random enemy is taken for the first model's until it is seen."""
    enemy = bot.enemy_race.name
    model = next((model for model in models if model.production.matchup.enemy == enemy), models[0])
    return model, model.production.matchup.enemy if enemy == "Random" else enemy


def check_start(model: Model, bot: Any) -> None:
    """Every timing that a model knows depends on the starting workers."""
    workers, learned = bot.supply_workers, model.production.rules.workers
    if bot.time < FIRST_WORKER and not bot.supply_army and workers != learned:
        raise InputError(
            f"the model is for {learned} starting workers, and this game has {workers}. Learn one from this "
            f"patch: mimicraft learn REPLAYS --matchup {model.matchup} --workers {workers} -o my.model"
        )
