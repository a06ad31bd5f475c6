const $ = (id) => document.getElementById(id);
const COLOURS = ["#ff8a3d", "#56b4e9"];
const canvas = $("field");
const pen = canvas.getContext("2d");

function disc(x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function line(x, y, toX, toY, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(toX, toY);
  pen.stroke();
}

// The scrub bar runs from 0 to `last`, by `rate` in a second.
function wirePlayer(last, rate, draw) {
  let [playing, before] = [false, 0];
  const setPlaying = (now) => {
    playing = now;
    $("play").textContent = playing ? "Pause" : "Play";
  };
  function tick(time) {
    if (playing) {
      $("scrub").valueAsNumber += ((time - before) / 1000) * rate * $("speed").value;
      setPlaying($("scrub").valueAsNumber < last);
      draw();
    }
    before = time;
    requestAnimationFrame(tick);
  }
  $("play").onclick = () => {
    if (!playing && $("scrub").valueAsNumber >= last) $("scrub").value = 0;
    setPlaying(!playing);
  };
  Object.assign($("scrub"), { max: last, oninput: draw });
  draw();
  requestAnimationFrame(tick);
}
