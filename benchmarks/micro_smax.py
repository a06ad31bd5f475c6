"""Win rates in unmodified SMAX, on fresh episodes: each scenario's own tables, and one set for all."""

import numpy as np

import mimicraft
from mimicraft.adapters.smax import SCENARIOS

EPISODES, SEED = 256, 2011

print(f"{'% won':18}{'own':>8}{'smax':>8}{'default':>8}")
rows = []
for scenario in SCENARIOS:
    asked = {"engine": "smax", "scenario": scenario, "games": EPISODES, "seed": SEED}
    rows.append(
        [100 * mimicraft.battle(tables=name, **asked)["win_rate"] for name in (None, "smax", "default")]
    )
    print(f"{scenario:18}" + "".join(f"{rate:8.1f}" for rate in rows[-1]), flush=True)
print(f"{'mean':18}" + "".join(f"{rate:8.1f}" for rate in np.mean(rows, axis=0)))
