const { frames, units, kinds } = battle;
const [X, Y, HEALTH, SHIELDS, VICTIM, CHANCES, WHY] = [0, 1, 2, 3, 4, 5, 6];
const sideOf = (i) => (i < units.length / 2 ? 0 : 1);
const size = battle.blocked.length;
const last = frames.length - 1;

// Only the part of the map that the battle used.
let [west, east, south, north] = [size, 0, size, 0];
for (const unit of frames.flat().filter(Boolean)) {
  [west, east] = [Math.min(west, unit[X] - 4), Math.max(east, unit[X] + 4)];
  [south, north] = [Math.min(south, unit[Y] - 4), Math.max(north, unit[Y] + 4)];
}
const scale = 1600 / Math.max(east - west, north - south);
[canvas.width, canvas.height] = [(east - west) * scale, (north - south) * scale];
pen.setTransform(scale, 0, 0, -scale, -west * scale, north * scale);

let chosen = -1;

function unitsAt(moment) {
  const next = frames[Math.min(Math.floor(moment) + 1, last)];
  return frames[Math.floor(moment)].map((unit, i) => {
    const along = (axis) => unit[axis] + ((next[i] ?? unit)[axis] - unit[axis]) * (moment % 1);
    return unit && [along(X), along(Y), unit[HEALTH], unit[SHIELDS], next[i]?.[VICTIM], ...unit.slice(CHANCES)];
  });
}

function drawGround() {
  pen.fillStyle = "#08090b";
  pen.fillRect(west, south, east - west, north - south);
  battle.blocked.forEach((row, y) => row.forEach((blocked, x) => {
    pen.fillStyle = battle.height[y][x] ? "#4b5247" : "#2b2f35";
    if (!blocked) pen.fillRect(x, y, 1.03, 1.03);
  }));
}

// For the chosen unit if it is on that side, else for the side's first.
function drawDamage(now, side) {
  const victim = now[chosen] && sideOf(chosen) === side ? chosen : now.findIndex((unit, i) => unit && sideOf(i) === side);
  if (victim < 0) return;
  const threats = now.flatMap((unit, i) => (unit && sideOf(i) !== side ? [[unit, units[i]]] : []));
  const strongest = Math.max(...battle.dps.map((row) => row[units[victim]]));
  for (const [unit, kind] of threats.filter(([, kind]) => battle.dps[kind][units[victim]])) {
    pen.fillStyle = `rgba(204, 121, 200, ${(0.07 * battle.dps[kind][units[victim]]) / strongest})`;
    disc(unit[X], unit[Y], battle.reach[kind][units[victim]]);
    pen.fill();
  }
}

function drawUnit(unit, i) {
  const { radius, health, shields, flies } = kinds[units[i]];
  const [x, y] = unit;
  Object.assign(pen, { fillStyle: COLOURS[sideOf(i)], strokeStyle: i === chosen ? "#fff" : "#000" });
  pen.lineWidth = i === chosen ? 0.14 : 0.04;
  pen.globalAlpha = flies ? 0.6 : 1;
  disc(x, y, radius);
  pen.fill();
  pen.stroke();
  pen.globalAlpha = 1;
  const bar = (left, whole, above, colour) => {
    line(x - radius, y + radius + above, x + radius, y + radius + above, "#000", 0.12);
    line(x - radius, y + radius + above, x - radius + (2 * radius * left) / whole, y + radius + above, colour, 0.12);
  };
  bar(unit[HEALTH], health, 0.12, "#5fd38d");
  if (shields) bar(unit[SHIELDS], shields, 0.26, "#c9d6ff");
}

// A spoke for each direction, and a dot for staying, as long or as large as it is likely.
function drawChances([x, y, , , , chances]) {
  battle.headings.forEach(([alongX, alongY], d) => {
    const far = (1.4 * chances[d]) / 100;
    line(x, y, x + alongX * far, y + alongY * far, "#fff", 0.08);
  });
  pen.fillStyle = "#fff";
  disc(x, y, 0.022 * Math.sqrt(chances.at(-1)));
  pen.fill();
}

function describe(unit) {
  if (!unit) return "Click a unit to see its health and, if it is Bayesian, why it moves.";
  const { name, health, shields } = kinds[units[chosen]];
  const life = `${Math.ceil(unit[HEALTH])} of ${health} health` + (shields ? `, ${Math.floor(unit[SHIELDS])} of ${shields} shields` : "");
  return [`${name}: ${life}`, unit[WHY]].filter(Boolean).join("\n");
}

function draw() {
  const moment = $("scrub").valueAsNumber;
  const now = unitsAt(moment);
  drawGround();
  if ($("threat").value) drawDamage(now, Number($("threat").value));
  now.forEach((unit, i) => unit && drawUnit(unit, i));
  now.forEach((unit, i) => {
    const victim = unit && moment < last && now[unit[VICTIM]];
    if (victim) line(unit[X], unit[Y], victim[X], victim[Y], COLOURS[sideOf(i)], 0.05);
    if (unit?.[CHANCES] && $("chances").checked) drawChances(unit);
  });
  for (const side of [0, 1]) $(`left${side}`).textContent = now.filter((unit, i) => unit && sideOf(i) === side).length;
  $("clock").textContent = `${(moment * battle.step).toFixed(1)} of ${(last * battle.step).toFixed(1)} s`;
  $("why").textContent = describe(now[chosen]);
}

for (const id of ["threat", "chances"]) $(id).oninput = draw;
canvas.onclick = ({ offsetX, offsetY }) => {
  const x = west + (offsetX / canvas.clientWidth) * (east - west);
  const y = north - (offsetY / canvas.clientHeight) * (north - south);
  const distances = unitsAt($("scrub").valueAsNumber).map((unit) => (unit ? Math.hypot(unit[X] - x, unit[Y] - y) : Infinity));
  chosen = distances.indexOf(Math.min(...distances));
  draw();
};
wirePlayer(last, 1 / battle.step, draw);
