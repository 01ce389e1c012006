// The gallery and the viewer. The address names the open item, so that Back and a reload work.

const settings = JSON.parse($("settings").textContent);
const items = [...document.querySelectorAll("script.item")].map((node) => JSON.parse(node.textContent));
const video = $("video");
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
let shown = null; // The open item, with its index, regions and maps, and the map that is painted.

function regionsOf(item) {
  return (item.regions ??= new Regions(item, () => {
    drawRegions();
    drawTimeline();
  }));
}

const wantedIndex = () => (items.length > 1 ? location.hash.slice(1) - 1 : 0);

function followAddress() {
  video.pause();
  endDrag?.();
  if (items[wantedIndex()]) showItem(wantedIndex());
  else showGallery();
}

function showGallery() {
  shown = null;
  $("title").textContent = document.title = "Attention report";
  $("subtitle").textContent = `${items.length} items · ${settings.model}`;
  $("viewer").hidden = $("back").hidden = $("steps").hidden = true;
  $("gallery").hidden = false;
}

async function showItem(index) {
  const item = items[index], mapAt = await unpackMaps(item), isClip = Boolean(item.times_s);
  if (index !== wantedIndex()) return;
  clearRegions();
  shown = { index, item, regions: regionsOf(item), mapAt, map: mapAt(0), painted: null };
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
  if (isClip) {
    URL.revokeObjectURL(video.src);
    video.src = URL.createObjectURL(new Blob([bytesOf(item.media)], { type: "video/mp4" }));
    $("scrub").max = item.duration_s;
  } else {
    $("picture").src = jpeg(item.media);
  }
  const aspect = item.width / item.height, pixels = isClip ? 2.5e5 : aspect < 0.4 ? 3e6 : 1e6;
  $("stage").style.setProperty("--aspect", aspect);
  $("paint").width = clamp(Math.round(Math.sqrt(pixels * aspect)), 2, 8000);
  $("paint").height = clamp(Math.round(Math.sqrt(pixels / aspect)), 2, 8000);
  zoom = 1;
  say("");
  drawFolds(item);
  drawRegions();
  layOut();
  scrollTo(0, 0);
  refresh();
}

function refresh() {
  if (!shown) return;
  const times = shown.item.times_s;
  const index = times ? Math.max(0, times.findLastIndex((time) => time <= video.currentTime + 1e-3)) : 0;
  if (times) movePlayhead();
  if (shown.painted === `${view} ${index}`) return;
  shown.painted = `${view} ${index}`;
  shown.map = shown.mapAt(index);
  paintMap($("paint"), shown.map, view, settings.palette);
  shown.regions.all.forEach(drawRegion);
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
$("back").onclick = () => (location.hash = "");
$("previous").onclick = () => (location.hash = shown.index);
$("next").onclick = () => (location.hash = shown.index + 2);
$("play").onclick = () => (video.paused ? video.play() : video.pause());
$("scrub").oninput = () => {
  video.currentTime = $("scrub").value;
  refresh();
};
video.onplay = followPlayback;
video.onpause = video.onseeked = refresh;
addEventListener("hashchange", followAddress);

items.forEach((item, index) => {
  const thumbnail = element("img", { src: jpeg(item.thumbnail), alt: "", loading: "lazy" });
  const label = element("span", {}, item.times_s ? "▶ " : "", item.name);
  $("gallery").append(element("a", { className: "card", href: `#${index + 1}` }, thumbnail, label));
});
chooseView(view);
followAddress();
