"""Win rates in unmodified SMAX, on fresh episodes: each scenario's own tables, and one set for all."""

import numpy as np
from tables import table

import mimicraft

EPISODES, SEED = 256, 2011

# The best of four scripts with full state, for each scenario. They were measured once, and are not run here.
SCRIPTS = {
    "3m": 71,
    "8m": 86,
    "25m": 100,
    "5m_vs_6m": 0,
    "10m_vs_11m": 23,
    "27m_vs_30m": 79,
    "2s3z": 84,
    "3s5z": 82,
}
SCRIPTS |= {"3s5z_vs_3s6z": 1, "3s_vs_5z": 98, "6h_vs_8z": 89}
SCRIPTS |= {"smacv2_5_units": 75, "smacv2_10_units": 77, "smacv2_20_units": 83}


def wins(scenario, tables):
    return (
        100
        * mimicraft.battle(tables=tables, engine="smax", scenario=scenario, games=EPISODES, seed=SEED)[
            "win_rate"
        ]
    )


if __name__ == "__main__":
    rows = {name: [script, wins(name, None), wins(name, "smax")] for name, script in SCRIPTS.items()}
    rows["Mean"] = np.mean([*rows.values()], axis=0)
    table(
        ["Scenario", "Script", "Own tables", "`smax`"],
        [[name, f"{a:.0f}", f"{b:.1f}", f"{c:.1f}"] for name, (a, b, c) in rows.items()],
    )
    default = np.mean([wins(name, "default") for name in SCRIPTS])
    print(f"The arena's `default` tables, which never met SMAX, win {default:.0f}%.")
