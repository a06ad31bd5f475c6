"""mimicraft in a python-sc2 bot. It needs NumPy and python-sc2 alone."""

from importlib.util import find_spec

from mimicraft.errors import InputError

if not find_spec("sc2"):
    raise InputError('this needs the extra sc2: pip install "mimicraft[sc2]"')

from mimicraft.adapters.sc2.bot import MimicBot
from mimicraft.adapters.sc2.ladder import join
from mimicraft.adapters.sc2.production import Production
from mimicraft.adapters.sc2.squad import Squad
from mimicraft.adapters.sc2.tracker import OpeningTracker

__all__ = ["MimicBot", "OpeningTracker", "Production", "Squad", "join"]
