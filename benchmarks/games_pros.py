"""The shipped models against the script `hard`."""

from tables import table

import mimicraft

GAMES, SEED = 100, 2014
RACES = ("Terran", "Protoss", "Zerg")

if __name__ == "__main__":

    def wins(matchup):
        return f"{mimicraft.play(f'pro-{matchup}', 'hard', games=GAMES, seed=SEED)['win_rate']:.0%}"

    table(
        ["", *(f"Against {race}" for race in RACES)],
        [[own, *(wins(f"{own[0]}v{e[0]}") for e in RACES)] for own in RACES],
    )
