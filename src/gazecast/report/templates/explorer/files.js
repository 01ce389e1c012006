// Saving and opening regions, and saving a copy of the page that holds them.

const untouchedPage = document.documentElement.cloneNode(true);
const stemOf = (name) => name.replace(/\.[^./]*$/, "");

function download(name, type, ...parts) {
  element("a", { href: URL.createObjectURL(new Blob(parts, { type })), download: name }).click();
}

function savePage() {
  const regions = Object.fromEntries(items.map((item) => [item.key, regionsOf(item).all]));
  const content = JSON.stringify({ edition: Date.now(), regions });
  untouchedPage.querySelector("#kept").textContent = content.replaceAll("<", "\\u003c");
  const stem = items.length > 1 ? "attention" : stemOf(items[0].name);
  download(`${stem}_with_regions.html`, "text/html", "<!doctype html>\n", untouchedPage.outerHTML);
}

function saveRegions() {
  const { item } = shown, { width, height } = item;
  const regions = shown.regions.all.map(({ name, box }) => ({ name, box: inPixels(box, item) }));
  download(`${stemOf(item.name)}_regions.json`, "application/json", JSON.stringify({ width, height, regions }, null, 2));
}

async function openRegions(file) {
  const { item } = shown, text = await file.text();
  let width, height, regions;
  try {
    ({ width = item.width, height = (width * item.height) / item.width, regions } = JSON.parse(text));
    const isBox = (box) => box.length === 4 && box.every(Number.isFinite) && box[2] > 0 && box[3] > 0;
    if (!(width > 0 && height > 0 && regions.length && regions.every(({ box }) => isBox(box)))) throw new RangeError();
  } catch {
    return say(`${file.name} is not a file of boxes. The page does not open polygons.`);
  }
  const sizes = `${file.name} was made for a picture of ${width} × ${height}, and this one is ${item.width} × ${item.height}.`;
  const sameShapeHeight = (width * item.height) / item.width;
  if (Math.abs(height - sameShapeHeight) <= 1) {
    return addBoxes(regions, width, height, width === item.width ? "" : `${sizes} The regions are scaled to it.`);
  }
  const choice = (text, onclick) => element("button", { onclick }, text);
  say(
    sizes,
    choice("Keep their shapes", () => addBoxes(regions, width, sameShapeHeight, "")),
    choice("Stretch them", () => addBoxes(regions, width, height, "")),
    choice("Cancel", () => say("")),
  );
  $("message").querySelector("button").focus();
}

// `width` and `height` are the size of the picture in the units of the boxes.
function addBoxes(regions, width, height, note) {
  const placed = regions.map(({ name, box }, index) => {
    const [x, y, wide, tall] = box.map((value, i) => value / (i % 2 ? height : width));
    const left = clamp(x, 0, 1), top = clamp(y, 0, 1);
    return { name: String(name ?? `Region ${index + 1}`), box: [left, top, clamp(x + wide, 0, 1) - left, clamp(y + tall, 0, 1) - top] };
  });
  const inside = placed.filter(({ box }) => areaOfRect(box) > 0), outside = placed.filter((one) => !inside.includes(one));
  say(outside.length ? `${note} Left out, as outside this picture: ${outside.map(({ name }) => name).join(", ")}.` : note);
  if (inside.length) shown.regions.add(...inside);
}

$("copy").onclick = singleClick(savePage);
$("save").onclick = singleClick(saveRegions);
$("open").onclick = () => $("file").click();
$("file").onchange = async () => {
  if ($("file").files.length) await openRegions($("file").files[0]);
  $("file").value = "";
};
