"""What a live bot sees of the enemy, as sightings."""

from collections import Counter

from s2clientprotocol import raw_pb2

from mimicraft.adapters.sc2.frame import Frame, Thing
from mimicraft.adapters.sc2.ids import Catalog
from mimicraft.records.game import Sighting
from mimicraft.records.state import State
from mimicraft.rules import Item


class Spotter:
    def __init__(self, state: State, catalog: Catalog) -> None:
        self.kills, self._state, self._told = 0, state, Counter[str]()
        self._items = {
            number: item for number, item in catalog.items.items() if item.race == state.enemy.race
        }
        self._types: dict[int, int] = {}  # by tag
        self._places: dict[complex, int] = {}  # tags, since a building in the fog is shown under another
        self._forms: dict[int, list[str]] = {}  # what each building is known to have been
        self._main = False

    def update(self, frame: Frame) -> None:
        for thing in frame.enemies:
            if self._types.get(thing.tag) != thing.type and thing.raw.display_type != raw_pb2.Snapshot:
                self._types[thing.tag] = thing.type
                if item := self._items.get(thing.type):
                    self._see(thing, item, frame)
        for tag in frame.dead & self._types.keys():
            item = self._items.get(self._types.pop(tag))
            self.kills += bool(item and item.kind == "unit")
            self._places = {at: other for at, other in self._places.items() if other != tag}

    def _see(self, thing: Thing, item: Item, frame: Frame) -> None:
        state, told = self._state, self._told
        if item.kind == "unit":
            if not told[item.name]:
                told[item.name] = 1
                state.see(Sighting(frame.time, item.name))
            return
        first = thing.tag if thing.tag in self._forms else self._places.setdefault(thing.at, thing.tag)
        forms = self._forms[thing.tag] = self._forms.setdefault(first, [])
        if item.is_addon and forms:
            return  # another building has landed beside it
        line = [item]
        while line[0].consumes and (source := state.rules.items[line[0].made_by[0]]).kind == "building":
            line.insert(0, source)
        at_start = any(abs(complex(*place) - thing.at) < 1 for place in frame.bot.enemy_start_locations)
        for form in line[len(forms) :]:
            forms.append(form.name)
            if at_start and form.role == "townhall" and thing.ready and not self._main:
                self._main = True
                state.see(Sighting(frame.time, form.name, 0.0))
                continue
            told[form.name] += 1
            started = None if thing.ready else frame.time - thing.raw.build_progress * form.seconds
            number = state.rules.start(item.race).get(form.name, 0) + told[form.name]
            state.see(Sighting(frame.time, form.name, started and max(started, 0), number))
