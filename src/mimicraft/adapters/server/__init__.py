"""The arena over StarCraft II's API. One seat, the guest's, is played unit by unit by the client."""

from mimicraft.adapters import sc2 as sc2  # first, since it says which extra is missing
