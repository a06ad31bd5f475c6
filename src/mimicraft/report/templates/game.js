const { frames, kinds } = game;
const [KIND, X, Y, LIFE, SIGHT, UNBUILT] = [0, 1, 2, 3, 4, 5];
const [SIZE, PIXELS, CLOSE_UP, SITE_SIGHT] = [game.ground.length, 1200, 52, 4];
const sideOf = (slot) => Number(Math.floor(slot / game.slots) !== game.seat);
const clock = (time) => `${Math.floor(time / 60)}:${String(Math.floor(time % 60)).padStart(2, "0")}`;
const layer = (size) => Object.assign(document.createElement("canvas"), { width: size, height: size }).getContext("2d");
canvas.width = canvas.height = PIXELS;

// Each frame's pieces by slot, and where the fighting last was.
let [pieces, focus] = [new Map(), [SIZE / 2, SIZE / 2]];
for (const frame of frames) {
  pieces = new Map(pieces);
  for (let i = 0; i < frame.changes.length; i += 8) {
    const [slot, alive, kind, x, y, ...rest] = frame.changes.slice(i, i + 8);
    if (alive) pieces.set(slot, [kind, x / 10, y / 10, ...rest]);
    else pieces.delete(slot);
  }
  const shooter = pieces.get(frame.shots[2 * Math.floor(frame.shots.length / 4)]);
  if (shooter && Math.hypot(shooter[X] - focus[0], shooter[Y] - focus[1]) > CLOSE_UP / 3) focus = [shooter[X], shooter[Y]];
  Object.assign(frame, { pieces, focus });
}

const [ground, fog] = [layer(SIZE), layer(4 * SIZE)];
game.ground.forEach((row, y) => [...row].forEach((cell, x) => {
  ground.fillStyle = ["#3a4048", "#5a6355", "#08090b"][cell];
  ground.fillRect(x, y, 1, 1);
}));

function piecesAt(at, time) {
  const [frame, next] = [frames[at], frames[at + 1] ?? frames[at]];
  const share = (time - frame.time) / (next.time - frame.time || 1);
  const visible = [...frame.pieces].filter(([, piece]) => piece[SIGHT] || !$("fog").checked);
  return new Map(visible.map(([slot, piece]) => {
    const along = (axis) => piece[axis] + ((next.pieces.get(slot) ?? piece)[axis] - piece[axis]) * share;
    return [slot, [piece[KIND], along(X), along(Y), ...piece.slice(LIFE)]];
  }));
}

function drawFog(now) {
  fog.reset();
  fog.scale(4, 4);
  fog.fillStyle = "rgba(0, 0, 0, 0.55)";
  fog.fillRect(0, 0, SIZE, SIZE);
  Object.assign(fog, { globalCompositeOperation: "destination-out", fillStyle: "#000" });
  for (const [slot, piece] of now) {
    fog.beginPath();
    fog.arc(piece[X], piece[Y], piece[UNBUILT] ? SITE_SIGHT : kinds[piece[KIND]].sight, 0, 2 * Math.PI);
    if (!sideOf(slot)) fog.fill();
  }
  pen.drawImage(fog.canvas, 0, 0, SIZE, SIZE);
}

function drawPiece([kind, x, y, life, , unbuilt], slot) {
  const { radius, size, flies } = kinds[kind];
  const half = size / 2 || Math.max(radius, 0.5);
  Object.assign(pen, { fillStyle: COLOURS[sideOf(slot)], strokeStyle: flies ? "#fff" : "#000", lineWidth: 0.12 });
  pen.globalAlpha = unbuilt ? 0.4 : size ? 0.75 : 1;
  pen.beginPath();
  if (size) pen.rect(x - half, y - half, size, size);
  else disc(x, y, half);
  pen.fill();
  pen.stroke();
  pen.globalAlpha = 1;
  if (life < 10 && !unbuilt) line(x - half, y + half + 0.2, x - half + (half * life) / 5, y + half + 0.2, "#5fd38d", 0.25);
}

function describe({ banks, doing, belief }, time) {
  banks.forEach(([minerals, gas, supply, cap], side) => {
    const cells = $(`bank${side}`).querySelectorAll("td");
    [minerals, gas, `${supply} / ${cap}`].forEach((text, i) => (cells[i].textContent = text));
  });
  $("doing").textContent = doing && `The army of ${game.names[0]} is ${doing}.`;
  belief.forEach((chance, i) => {
    const { cells } = $("belief").rows[i];
    cells[1].firstChild.value = chance;
    cells[2].textContent = `${chance}%`;
  });
  const seen = game.sightings.filter(([when]) => when <= time).slice(-6);
  $("seen").textContent = seen.map(([when, item]) => `${item} at ${clock(when)}`).join(", ") || "Nothing yet.";
  $("clock").textContent = `${clock(time)} of ${clock(frames.at(-1).time)}`;
}

let shown = new Map();
function draw() {
  const time = $("scrub").valueAsNumber;
  const at = frames.findLastIndex((frame) => frame.time <= time);
  const span = $("zoom").checked ? CLOSE_UP : SIZE;
  const [west, south] = frames[at].focus.map((middle) => Math.min(Math.max(middle - span / 2, 0), SIZE - span));
  const scale = PIXELS / span;
  pen.setTransform(scale, 0, 0, -scale, -west * scale, (south + span) * scale);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(ground.canvas, 0, 0);
  pen.fillStyle = "#9fe8e0";
  for (const [x, y] of game.patches) pen.fillRect(x - 0.5, y - 0.5, 1, 1);
  shown = piecesAt(at, time);
  shown.forEach(drawPiece);
  const { shots } = frames[at + 1] ?? { shots: [] };
  for (let i = 0; i < shots.length; i += 2) {
    const [one, other] = [shown.get(shots[i]), shown.get(shots[i + 1])];
    if (one && other) line(one[X], one[Y], other[X], other[Y], COLOURS[sideOf(shots[i])], 0.08);
  }
  if ($("fog").checked) drawFog(shown);
  describe(frames[at], time);
}

canvas.onmousemove = ({ offsetX, offsetY }) => {
  const ratio = PIXELS / canvas.clientWidth;
  const { x, y } = pen.getTransform().inverse().transformPoint({ x: offsetX * ratio, y: offsetY * ratio });
  const under = [...shown.values()].find((one) => Math.hypot(one[X] - x, one[Y] - y) < kinds[one[KIND]].radius + 0.5);
  if (under) $("why").textContent = kinds[under[KIND]].name + (under[UNBUILT] ? ", under construction" : "");
};
for (const id of ["fog", "zoom"]) $(id).oninput = draw;
wirePlayer(frames.at(-1).time, 1, draw);
