// Each region's outline on the picture and its row in the list.

const drawn = new Map(); // By id. The nodes outlast edits, so that they keep the focus.

function drawRegions() {
  const { regions } = shown;
  for (const [id, nodes] of drawn) {
    if (regions.find(id)) continue;
    drawn.delete(id);
    nodes.outline.remove();
    nodes.row.remove();
  }
  regions.all.forEach((region, index) => {
    if (!drawn.has(region.id)) addNodes(region.id, index);
    const { name, outline, row } = drawn.get(region.id);
    for (const node of [outline, row]) node.style.setProperty("--colour", region.colour);
    if (name !== document.activeElement) name.value = region.name;
    drawRegion(region);
  });
  placeLabels();
  $("save").disabled = !regions.all.length;
  $("undo").disabled = !regions.past.length;
  $("redo").disabled = !regions.future.length;
}

function clearRegions() {
  drawn.clear();
  $("boxes").replaceChildren();
  $("regions").replaceChildren();
}

function addNodes(id, index) {
  const { regions } = shown;
  const name = element("input", {
    ariaLabel: "Region name",
    oninput: () => regions.change(id, { name: name.value }, `name ${id}`),
    onblur: () => (name.value = regions.find(id)?.name ?? ""),
    onkeydown: (event) => {
      if (event.key === "Enter" && !event.isComposing) focusRegion(id);
    },
  });
  const remove = element("button", { ariaLabel: "Remove region", onclick: singleClick(() => regions.remove(id)) }, "×");
  const row = element("li", {}, name, element("b"), remove, element("small"));
  const label = element("span", { ondblclick: () => name.select() });
  const edges = ["top", "right", "bottom", "left"].map((side) => element("u", { className: side }));
  const outline = element("div", { className: "box", tabIndex: 0, role: "group", regionId: id }, ...edges, label, element("i"));
  $("regions").insertBefore(row, $("regions").children[index]);
  $("boxes").insertBefore(outline, $("boxes").children[index]);
  drawn.set(id, { name, row, outline, label });
}

function drawRegion({ id, name, box }) {
  const { row, outline, label } = drawn.get(id), { item, map } = shown;
  const share = shareOf(map, box), area = areaOf(map, box);
  placeBox(outline, box);
  outline.ariaLabel = label.textContent = `${percent(share)} ${name}`;
  row.querySelector("b").textContent = percent(share);
  const facts = [`${percent(area)} of the area`, `lift ${share >= 0 ? (share / area).toFixed(1) : "–"}×`];
  if (item.times_s) facts.push(`${percent(courseOf(box).overall)} over the clip`);
  row.querySelector("small").textContent = `${facts.join(" · ")}\n${inPixels(box, item).map(Math.round).join(", ")}`;
}

function placeBox(node, box) {
  const [left, top, width, height] = box.map((value) => `${100 * value}%`);
  Object.assign(node.style, { left, top, width, height });
}

function focusRegion(id) {
  drawn.get(id).outline.focus({ preventScroll: true });
}
