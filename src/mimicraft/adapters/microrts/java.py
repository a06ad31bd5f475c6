"""Finding microRTS and its bots. Its jars are GPL, so they are loaded from where the user has them."""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mimicraft.errors import InputError

RUSHES = [f"{unit}Rush" for unit in ("Worker", "Light", "Heavy", "Ranged")]
IN_FOG = {f"PO{name}": f"ai.abstraction.partialobservability.PO{name}" for name in RUSHES}
BOTS = IN_FOG | {name: f"ai.abstraction.{name}" for name in RUSHES}
BOTS |= {"mayari": "mayariBot.mayari", "coac": "ai.coac.CoacAI"}
BOT_JARS = ("mayariBot.jar", "Coac.jar")
MAPS = {
    size: [f"{size}/basesWorkers{size}{letter}.xml" for letter in "ABCDEFGHIJKL"]
    for size in ("16x16", "24x24")
}


@cache
def home() -> Path:
    package = find_spec("gym_microrts")
    folder = os.environ.get("MIMICRAFT_MICRORTS") or (
        package and Path(package.origin or "").parent / "microrts"
    )
    if not folder or not Path(folder, "microrts.jar").is_file():
        raise InputError(
            f"microrts.jar is not {f'in {folder}' if folder else 'installed'}: run `pip install --no-deps "
            "--ignore-requires-python gym-microrts==0.6.0`, or set MIMICRAFT_MICRORTS to its folder"
        )
    return Path(folder)


@cache
def java(name: str) -> Any:
    """A Java class. The first starts the virtual machine."""
    try:
        import jpype
    except ImportError as error:
        raise InputError('microRTS needs the extra microrts: pip install "mimicraft[microrts]"') from error
    if not jpype.isJVMStarted():
        # The bots' jars hold older copies of the engine, so its own comes first.
        jars = [home() / "microrts.jar", *(home() / "lib" / "bots" / jar for jar in BOT_JARS)]
        try:
            jpype.startJVM("-XX:+UseSerialGC", classpath=jars, convertStrings=True, interrupt=False)
        except jpype.JVMNotFoundException as error:
            raise InputError("microRTS needs Java; install it, or set JAVA_HOME") from error
        system = jpype.JClass("java.lang.System")
        system.setOut(system.err)  # bots chatter
    try:
        return jpype.JClass(name)
    except TypeError as error:
        raise InputError(f"{home()} has no {name}; a bot's jar belongs in lib/bots") from error
