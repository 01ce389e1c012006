// The gallery and the viewer.

const settings = JSON.parse($("settings").textContent);
const items = [...document.querySelectorAll("script.item")].map((node) => JSON.parse(node.textContent));
const video = $("video");
const editor = new RegionEditor(drawTimeline);
const jpeg = (base64) => `data:image/jpeg;base64,${base64}`;
const heatColour = (level) => `rgb(${settings.palette.slice(4 * level, 4 * level + 3)})`;

const VIEWS = {
  heat: { about: "Warmer colours draw more looks.", legend: [0, 64, 128, 192, 255].map(heatColour) },
  fog: { about: "The clear parts hold half of all attention.", legend: ["#111", "#eee"] },
  contour: {
    about: "The blue line holds 75% of attention, the yellow 50% and the red 25%.",
    legend: CONTOURS.map(({ colour }, k) => `rgb(${colour}) ${(2 - k) * 33.3}% ${(3 - k) * 33.3}%`).reverse(),
  },
};

let view = "heat";
let shown = null; // The open item: its index, its maps, and which map is painted.

function showGallery() {
  video.pause();
  shown = null;
  $("title").textContent = document.title = "Attention report";
  $("subtitle").textContent = `${items.length} items · ${settings.model}`;
  $("viewer").hidden = $("back").hidden = $("steps").hidden = true;
  $("gallery").hidden = false;
}

async function showItem(index) {
  const item = items[index], mapAt = await unpackMaps(item), isClip = Boolean(item.times_s);
  shown = { index, item, mapAt, painted: null };
  $("title").textContent = document.title = item.name;
  $("subtitle").textContent = `${item.width} × ${item.height} · ${settings.model}`;
  $("share-kind").textContent = item.gaze ? "counted" : "expected";
  $("gallery").hidden = true;
  $("viewer").hidden = false;
  $("back").hidden = $("steps").hidden = items.length < 2;
  $("previous").disabled = index === 0;
  $("next").disabled = index === items.length - 1;
  $("picture").hidden = isClip;
  video.hidden = $("transport").hidden = !isClip;
  video.pause();
  if (isClip) {
    URL.revokeObjectURL(video.src);
    video.src = URL.createObjectURL(new Blob([bytesOf(item.media)], { type: "video/mp4" }));
  } else {
    $("picture").src = jpeg(item.media);
  }
  layOut(item, isClip);
  editor.edit(item, (item.regions ??= []));
  drawTimeline();
}

function layOut(item, isClip) {
  const aspect = item.width / item.height, isPage = aspect < 0.4;
  // A tall page scrolls; anything else fits the window.
  $("theatre").style.maxWidth = isPage
    ? `${clamp(item.width, 200, 1000)}px`
    : `calc((100vh - ${isClip ? 190 : 104}px) * ${aspect})`;
  $("stage").style.aspectRatio = aspect;
  const pixels = isClip ? 2.5e5 : isPage ? 3e6 : 1e6;
  $("paint").width = clamp(Math.round(Math.sqrt(pixels * aspect)), 2, 8000);
  $("paint").height = clamp(Math.round(Math.sqrt(pixels / aspect)), 2, 8000);
}

function refresh() {
  if (!shown) return;
  const times = shown.item.times_s;
  const index = times ? Math.max(0, times.findLastIndex((time) => time <= video.currentTime + 1e-3)) : 0;
  if (times) {
    $("scrub").value = video.currentTime;
    $("clock").textContent = `${video.currentTime.toFixed(2)} s`;
    $("play").textContent = video.paused ? "Play" : "Pause";
  }
  if (shown.painted === `${view} ${index}`) return;
  shown.painted = `${view} ${index}`;
  const map = shown.mapAt(index);
  paintMap($("paint"), map, view, settings.palette);
  editor.measure(map);
}

// For a clip, each region's share through time, above the time slider.
function drawTimeline() {
  const times = shown.item.times_s, canvas = $("timeline"), context = canvas.getContext("2d");
  context.clearRect(0, 0, canvas.width, canvas.height);
  if (times && editor.regions.length) {
    const shares = times.map((_, index) => {
      const map = shown.mapAt(index);
      return editor.regions.map(({ box }) => shareOf(map, box));
    });
    editor.regions.forEach((region, k) => {
      const { allGaze } = shown.mapAt(0);
      region.overall = allGaze
        ? countedShare(allGaze, region.box, ({ start, end }) => Math.max(end - start, 0))
        : shares.reduce((sum, row) => sum + row[k], 0) / times.length;
      context.beginPath();
      times.forEach((time, index) => {
        context.lineTo((canvas.width * time) / (times.at(-1) || 1), 2 + (canvas.height - 4) * (1 - shares[index][k]));
      });
      Object.assign(context, { strokeStyle: region.colour, lineWidth: 3 }).stroke();
    });
  }
  refresh();
  editor.measure(editor.map);
}

function chooseView(name) {
  view = name;
  for (const button of $("views").children) button.setAttribute("aria-pressed", button.dataset.view === name);
  $("about-view").textContent = VIEWS[name].about;
  $("legend").style.background = `linear-gradient(to right, ${VIEWS[name].legend})`;
  refresh();
}

function followPlayback() {
  refresh();
  if (!video.paused) requestAnimationFrame(followPlayback);
}

for (const button of $("views").children) button.onclick = () => chooseView(button.dataset.view);
$("opacity").oninput = () => ($("paint").style.opacity = $("opacity").value / 100);
$("back").onclick = showGallery;
$("previous").onclick = () => showItem(shown.index - 1);
$("next").onclick = () => showItem(shown.index + 1);
$("play").onclick = () => (video.paused ? video.play() : video.pause());
$("scrub").oninput = () => {
  video.currentTime = $("scrub").value;
  refresh();
};
video.onloadedmetadata = () => ($("scrub").max = video.duration);
video.onplay = followPlayback;
video.onpause = video.onseeked = refresh;

items.forEach((item, index) => {
  const thumbnail = element("img", { src: jpeg(item.thumbnail), alt: "", loading: "lazy" });
  const label = element("span", {}, item.times_s ? "▶ " : "", item.name);
  $("gallery").append(element("button", { className: "card", onclick: () => showItem(index) }, thumbnail, label));
});
chooseView(view);
if (items.length > 1) showGallery();
else showItem(0);
