"""The agent: its parts, and how often each is asked."""

from typing import Protocol

from mimicraft.agent import upkeep
from mimicraft.agent.lookout import Lookout
from mimicraft.agent.observation import Command, Observation, Orders
from mimicraft.agent.scouting import Scouting
from mimicraft.agent.skirmish import Skirmish
from mimicraft.agent.tactics import Tactics
from mimicraft.errors import InputError
from mimicraft.records.state import State

ARMY_SECONDS = 2.0


class Production(Protocol):
    """A model's order manager, or a script."""

    @property
    def gas_share(self) -> float: ...

    def step(self, state: State) -> list[str]: ...


class Commander(Protocol):
    def command(self, seen: Observation) -> list[Command]: ...


class Player(Protocol):
    """All that an engine asks for."""

    def act(self, seen: Observation) -> Orders: ...


class Agent:
    """One for each game. Without `micro`, its units fight as the engine makes them."""

    def __init__(
        self,
        production: Production,
        *,
        openings: Lookout | None = None,
        scouting: Commander | None = None,
        tactics: Commander | None = None,
        micro: Skirmish | None = None,
        reaction: float = 0.5,
    ) -> None:
        self.production, self.openings, self.micro, self.reaction = production, openings, micro, reaction
        self.scouting, self.tactics = scouting or Scouting(), tactics or Tactics()
        self.produce_at = self.command_at = 0.0

    def act(self, seen: Observation) -> Orders:
        state, time = seen.state, seen.state.time
        produce: list[str] = []
        commands: list[Command] = []
        if time >= self.command_at:
            self.command_at = time + ARMY_SECONDS
            commands = [*_given(self.scouting, seen), *_given(self.tactics, seen)]
            if self.openings:
                state.suspect(self.openings.suspects(seen))
        if time >= self.produce_at:
            self.produce_at = time + self.reaction
            rushed = self.openings is not None and self.openings.expects_a_rush(state)
            upkeep.advise(state, rushed, getattr(self.tactics, "alarmed", False))
            produce = self.production.step(state)
            if not isinstance(produce, list):
                raise InputError(
                    f"{type(self.production).__name__}.step must give a list of names, not {produce!r}"
                )
        wait = min(self.produce_at, self.command_at) - time
        if self.micro and (doing := getattr(self.tactics, "doing", "attacking")) != "retreating":
            commands += self.micro.command(seen, pursues=doing in ("attacking", "defending"))
            wait = min(wait, self.micro.micro.step) if self.micro.alert else wait
        return Orders(produce, commands, min(self.production.gas_share, upkeep.gas_share(state)), wait)


def _given(part: Commander, seen: Observation) -> list[Command]:
    commands = part.command(seen)
    if not (isinstance(commands, list) and all(isinstance(one, Command) for one in commands)):
        raise InputError(f"{type(part).__name__}.command must give a list of Commands, not {commands!r}")
    return commands
