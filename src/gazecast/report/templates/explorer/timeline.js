// For a clip, each region's share through time, with a scale, time marks and a playhead.

const TIME_STEPS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300];
const FULL_SCALES = [0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1];
const courses = new WeakMap();

// A box's share at each moment, and over the whole clip.
function courseOf(box) {
  if (!courses.has(box)) {
    const shares = shown.item.times_s.map((_, index) => shareOf(shown.mapAt(index), box)), { allGaze } = shown.map;
    const overall = allGaze
      ? countedShare(allGaze, box, ({ start, end }) => Math.max(end - start, 0))
      : shares.reduce((sum, share) => sum + share) / shares.length;
    courses.set(box, { shares, overall });
  }
  return courses.get(box);
}

function timeLabel(seconds, step) {
  if (step < 15) return `${+seconds.toFixed(1)} s`;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function mark(text, side, fraction) {
  const node = element("span", {}, text);
  node.style[side] = `${100 * fraction}%`;
  return node;
}

function drawTimeline() {
  const { times_s: times, duration_s: duration } = shown.item, { all } = shown.regions;
  if (!times) return;
  const peak = Math.max(0, ...all.map(({ box }) => courseOf(box).shares.reduce((a, b) => Math.max(a, b || 0), 0)));
  const fullScale = (all.length && FULL_SCALES.find((scale) => scale >= peak)) || 1;
  $("scale").replaceChildren(...[0, 0.5, 1].map((part) => mark(`${Math.round(100 * part * fullScale)}%`, "bottom", part)));
  const step = TIME_STEPS_S.find((step) => duration / step <= $("timeline").clientWidth / 60) ?? TIME_STEPS_S.at(-1);
  const count = Math.floor(duration / step + 1e-6) + 1;
  $("marks").replaceChildren(...Array.from({ length: count }, (_, n) => mark(timeLabel(n * step, step), "left", (n * step) / duration)));
  const lines = all.map(({ box, colour }) => {
    const { shares } = courseOf(box), line = document.createElementNS($("lines").namespaceURI, "path");
    // Where no gaze was recorded the line has a gap.
    const point = (share, i) => (share >= 0 ? `${shares[i - 1] >= 0 ? "L" : "M"}${times[i] / duration} ${1 - share / fullScale}` : "");
    line.setAttribute("d", shares.map(point).join(""));
    line.style.stroke = colour;
    return line;
  });
  $("lines").replaceChildren(...lines);
  $("no-lines").hidden = all.length > 0;
}

function movePlayhead() {
  $("scrub").value = video.currentTime;
  $("playhead").style.left = `${100 * Math.min(video.currentTime / shown.item.duration_s, 1)}%`;
  $("clock").textContent = `${video.currentTime.toFixed(2)} s`;
  $("play").textContent = video.paused ? "Play" : "Pause";
}
