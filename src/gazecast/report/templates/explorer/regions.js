// One item's regions, their undo history, and their copy in the browser's storage.

const REGION_COLOURS = ["#7b2ff2", "#d6217d", "#0b7f6b", "#1f5fe0", "#b85c00", "#465063"];

// A saved copy of the page has regions of its own, and an edition that keeps its edits apart.
const kept = JSON.parse($("kept").textContent);
const storageKey = (item) => `gazecast regions ${kept.edition} ${item.key}`;

class Regions {
  // Each of `all` has an id, a name, a colour and a box in fractions of the picture.
  constructor(item, onChange) {
    Object.assign(this, { item, onChange, past: [], future: [], run: null });
    this.all = kept.regions[item.key] ?? [];
    try {
      this.all = JSON.parse(localStorage.getItem(storageKey(item))) ?? this.all;
    } catch {
      // `replace` tells the user, once there is something to lose.
    }
  }

  find(id) {
    return this.all.find((region) => region.id === id);
  }

  // Adds all of `wanted` as one step, and gives the last one's id.
  add(...wanted) {
    const all = [...this.all];
    for (const { name, box } of wanted) {
      const uses = (colour) => all.filter((region) => region.colour === colour).length;
      const colour = REGION_COLOURS.reduce((best, next) => (uses(next) < uses(best) ? next : best));
      const id = Math.max(0, ...all.map((region) => region.id)) + 1;
      all.push({ id, name: uniqueName(name, id, all), colour, box });
    }
    this.commit(all);
    return all.at(-1).id;
  }

  // Changes in a row with the same `run`, such as the letters of a name, are undone together.
  change(id, fields, run = null) {
    if ("name" in fields) fields = { name: uniqueName(fields.name, id, this.all) };
    this.commit(this.all.map((region) => (region.id === id ? { ...region, ...fields } : region)), run);
  }

  remove(id) {
    this.commit(this.all.filter((region) => region.id !== id));
  }

  undo() {
    this.step(this.past, this.future);
  }

  redo() {
    this.step(this.future, this.past);
  }

  step(from, to) {
    if (!from.length) return;
    to.push(this.all);
    this.replace(from.pop(), null);
  }

  commit(all, run = null) {
    if (!run || run !== this.run) this.past.push(this.all);
    this.future = [];
    this.replace(all, run);
  }

  replace(all, run) {
    Object.assign(this, { all, run });
    try {
      localStorage.setItem(storageKey(this.item), JSON.stringify(all));
    } catch {
      say("This browser will not remember the regions. Save the page to keep them.");
    }
    this.onChange();
  }
}

function uniqueName(wanted, id, regions) {
  const stem = wanted?.trim() || `Region ${id}`;
  const taken = (name) => regions.some((other) => other.id !== id && other.name.toLowerCase() === name.toLowerCase());
  let name = stem;
  for (let number = 2; taken(name); number++) name = `${stem} (${number})`;
  return name;
}

function movedBox([x, y, width, height], across, down) {
  return [clamp(x + across, 0, 1 - width), clamp(y + down, 0, 1 - height), width, height];
}

function resizedBox([x, y, width, height], across, down, item) {
  return [x, y, clamp(width + across, 2 / item.width, 1 - x), clamp(height + down, 2 / item.height, 1 - y)];
}

const inPixels = (box, item) => box.map((value, i) => Math.round(10 * value * (i % 2 ? item.height : item.width)) / 10);
