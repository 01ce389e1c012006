// A mouse or pen draws a region anywhere, moves one by its label or edge, and resizes it by its corner.
// A finger scrolls and pinches as on any page, and drags only the label and corner of a tapped region.

const LEAST_DRAG_PX = 4;
let endDrag = null;

function placeOf(event) {
  const frame = $("stage").getBoundingClientRect();
  return [clamp((event.clientX - frame.left) / frame.width, 0, 1), clamp((event.clientY - frame.top) / frame.height, 0, 1)];
}

function smallestRegionAt([x, y]) {
  const under = shown.regions.all.filter(({ box }) => box[0] <= x && x <= box[0] + box[2] && box[1] <= y && y <= box[1] + box[3]);
  return under.sort((a, b) => areaOfRect(a.box) - areaOfRect(b.box))[0];
}

function startDrag(down) {
  endDrag?.(); // A second finger makes it a pinch.
  const { regions, item } = shown, outline = down.target.closest(".box"), held = regions.find(outline?.regionId);
  if (down.button || !down.isPrimary || (down.pointerType === "touch" && outline !== document.activeElement)) return;
  const [x0, y0] = placeOf(down), listening = new AbortController();
  let box = null;
  const follow = (event) => {
    if (!box && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < LEAST_DRAG_PX) return;
    const [x, y] = placeOf(event);
    if (!held) box = [Math.min(x0, x), Math.min(y0, y), Math.abs(x - x0), Math.abs(y - y0)];
    else box = (down.target.tagName === "I" ? resizedBox : movedBox)(held.box, x - x0, y - y0, item);
    placeBox($("draft"), box);
    $("draft").hidden = false;
    $("draft").dataset.share = percent(shareOf(shown.map, box));
  };
  const finish = () => {
    endDrag();
    if (box && held) regions.change(held.id, { box });
    else if (box && Math.min(box[2] * $("stage").clientWidth, box[3] * $("stage").clientHeight) >= LEAST_DRAG_PX) focusRegion(regions.add({ box }));
  };
  endDrag = () => {
    listening.abort();
    $("draft").hidden = true;
    endDrag = null;
  };
  const handlers = { pointermove: follow, pointerup: finish, pointercancel: endDrag };
  for (const [name, handler] of Object.entries(handlers)) addEventListener(name, handler, { signal: listening.signal });
}

$("stage").onpointerdown = startDrag;
$("stage").onmousedown = (event) => {
  const id = event.target.closest(".box")?.regionId ?? smallestRegionAt(placeOf(event))?.id;
  if (!id) return;
  event.preventDefault();
  focusRegion(id);
};
