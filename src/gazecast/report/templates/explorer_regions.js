// Regions: drawing them with the pointer, listing their shares, saving and opening them.

const $ = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const percent = (share) => (Number.isNaN(share) ? "–" : `${(100 * share).toFixed(1)}%`);
const REGION_COLOURS = ["#7b2ff2", "#d6217d", "#0b7f6b", "#1f5fe0", "#b85c00", "#465063"];

// Names are users' text, so they only ever go in as text nodes or values.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

class RegionEditor {
  // `onSettled` is called when a region has been added, moved or removed.
  constructor(onSettled) {
    this.onSettled = onSettled;
    $("stage").onpointerdown = (event) => this.drag(event);
    $("save").onclick = () => this.save();
    $("open").onclick = () => $("file").click();
    $("file").onchange = () => this.open($("file").files[0]);
  }

  // Each of `regions` has a name, a colour and a box in fractions of the picture.
  edit(item, regions) {
    Object.assign(this, { item, regions, map: null });
    this.rebuild();
  }

  add(name, box) {
    const uses = (colour) => this.regions.filter((region) => region.colour === colour).length;
    const colour = REGION_COLOURS.reduce((best, next) => (uses(next) < uses(best) ? next : best));
    const region = { name: this.unique(name), box, colour };
    this.regions.push(region);
    return region;
  }

  unique(wanted, owner) {
    const taken = (name) => this.regions.some((other) => other !== owner && other.name.toLowerCase() === name.toLowerCase());
    let name = wanted.trim() || "Region";
    for (let number = 2; taken(name); number++) name = `${wanted.trim() || "Region"} (${number})`;
    return name;
  }

  remove(region) {
    this.regions.splice(this.regions.indexOf(region), 1);
    this.rebuild();
    this.onSettled();
  }

  rebuild() {
    for (const region of this.regions) {
      const name = element("input", { value: region.name, ariaLabel: "Region name" });
      name.onchange = () => {
        name.value = region.name = this.unique(name.value, region);
        this.measure(this.map);
      };
      const remove = element("button", { ariaLabel: "Remove region", onclick: () => this.remove(region) }, "×");
      region.row = element("li", {}, name, element("b"), remove, element("small"));
      region.outline = element("div", { className: "box", region }, element("span"), element("i"));
      for (const node of [region.row, region.outline]) node.style.setProperty("--colour", region.colour);
    }
    $("regions").replaceChildren(...this.regions.map(({ row }) => row));
    $("boxes").replaceChildren(...this.regions.map(({ outline }) => outline));
    $("save").disabled = !this.regions.length;
    $("problem").textContent = "";
    this.measure(this.map);
  }

  measure(map) {
    this.map = map;
    if (!map) return;
    for (const { name, box, row, outline, overall } of this.regions) {
      const share = shareOf(map, box), area = box[2] * box[3];
      const [left, top, width, height] = box.map((value) => `${100 * value}%`);
      Object.assign(outline.style, { left, top, width, height });
      outline.firstChild.textContent = `${percent(share)} ${name}`;
      row.querySelector("b").textContent = percent(share);
      const facts = [`${percent(area)} of the area`, `lift ${area && share >= 0 ? (share / area).toFixed(1) : "–"}×`];
      if (overall !== undefined) facts.push(`${percent(overall)} over the clip`);
      row.querySelector("small").textContent = facts.join(" · ");
    }
  }

  drag(down) {
    if (down.button) return;
    const stage = $("stage");
    const place = (event) => {
      const frame = stage.getBoundingClientRect();
      return [clamp((event.clientX - frame.left) / frame.width, 0, 1), clamp((event.clientY - frame.top) / frame.height, 0, 1)];
    };
    const start = place(down), held = down.target.closest(".box")?.region;
    const moving = held && down.target.tagName !== "I";
    const region = held ?? this.add(`Region ${this.regions.length + 1}`, [...start, 0, 0]);
    const before = region.box, [x0, y0, width, height] = before;
    this.rebuild();
    stage.setPointerCapture(down.pointerId);
    stage.onpointermove = (event) => {
      const [x, y] = place(event);
      region.box = moving
        ? [clamp(x0 + x - start[0], 0, 1 - width), clamp(y0 + y - start[1], 0, 1 - height), width, height]
        : [Math.min(x0, x), Math.min(y0, y), Math.abs(x - x0), Math.abs(y - y0)];
      this.measure(this.map);
    };
    stage.onlostpointercapture = () => {
      stage.onpointermove = null;
      const wasClick = Math.min(region.box[2] * stage.clientWidth, region.box[3] * stage.clientHeight) < 4;
      if (wasClick && !held) return this.remove(region);
      if (wasClick) region.box = before;
      this.onSettled();
    };
  }

  save() {
    const { width, height, name } = this.item;
    const inPixels = (box) => box.map((value, i) => Math.round(10 * value * (i % 2 ? height : width)) / 10);
    const regions = this.regions.map(({ name, box }) => ({ name, box: inPixels(box) }));
    const file = new Blob([JSON.stringify({ width, height, regions }, null, 2)], { type: "application/json" });
    const download = `${name.replace(/\.[^./]*$/, "")}_regions.json`;
    element("a", { href: URL.createObjectURL(file), download }).click();
  }

  async open(file) {
    if (!file) return;
    try {
      const { width = this.item.width, height = this.item.height, regions } = JSON.parse(await file.text());
      const boxes = regions.map(({ box }) => {
        const [x, y, wide, tall] = box.map((value, i) => value / (i % 2 ? height : width));
        const left = clamp(x, 0, 1), top = clamp(y, 0, 1);
        return [left, top, clamp(x + wide, 0, 1) - left, clamp(y + tall, 0, 1) - top];
      });
      if (!boxes.every((box) => box[2] > 0 && box[3] > 0)) throw new RangeError();
      boxes.forEach((box, index) => this.add(String(regions[index].name ?? ""), box));
      this.rebuild();
      this.onSettled();
    } catch {
      $("problem").textContent = `${file.name} is not a file of boxes on this picture. The page does not open polygons.`;
    }
    $("file").value = "";
  }
}
