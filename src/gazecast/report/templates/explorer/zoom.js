// How large the picture is drawn, and the folds between its screens.

const LEAST_STILL_WIDTH_PX = 640;
const ZOOM_STEP = 1.5, LEAST_ZOOM = ZOOM_STEP ** -4, MOST_ZOOM = ZOOM_STEP ** 5;
let zoom = 1;

// One screen of the picture fits the window, unless a still would then be too narrow to read.
function layOut() {
  if (!shown) return;
  const { width, screen_px: screenHeight, times_s: isClip } = shown.item;
  const fitting = (Math.max(document.documentElement.clientHeight - (isClip ? 290 : 140), 200) * width) / screenHeight;
  const wanted = isClip ? fitting : Math.max(fitting, Math.min(width, LEAST_STILL_WIDTH_PX));
  $("stage").style.width = `${zoom * Math.min(wanted, $("frame").clientWidth)}px`;
  placeLabels();
  drawTimeline();
}

// What is in the middle of the window stays there.
function zoomTo(wanted) {
  const frame = $("frame").getBoundingClientRect(), middle = { clientX: frame.left + frame.width / 2, clientY: innerHeight / 2 };
  const [x, y] = placeOf(middle);
  zoom = clamp(wanted, LEAST_ZOOM, MOST_ZOOM);
  layOut();
  const stage = $("stage").getBoundingClientRect();
  $("frame").scrollLeft += stage.left + x * stage.width - middle.clientX;
  scrollBy(0, stage.top + y * stage.height - middle.clientY);
}

function drawFolds({ height, screen_px: screenHeight }) {
  const label = (n) => (n === 1 ? "The fold: the first screen ends here" : `Screen ${n} ends`);
  const folds = Array.from({ length: Math.ceil(height / screenHeight) - 1 }, (_, i) => mark(label(i + 1), "top", ((i + 1) * screenHeight) / height));
  $("folds").replaceChildren(...folds);
  $("about-screens").hidden = !folds.length;
}

$("closer").onclick = () => zoomTo(zoom * ZOOM_STEP);
$("further").onclick = () => zoomTo(zoom / ZOOM_STEP);
$("fit").onclick = () => zoomTo(1);
addEventListener("resize", layOut);
