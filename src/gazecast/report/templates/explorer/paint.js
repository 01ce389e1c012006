// Painting a density as heat, fog or contours.

// Cubic interpolation of each row to `length`, transposed, so that two passes enlarge a map.
function stretchAndTurn(values, rows, columns, length) {
  const out = new Float32Array(rows * length);
  for (let i = 0; i < length; i++) {
    const place = ((i + 0.5) * columns) / length - 0.5, base = Math.floor(place), t = place - base;
    const [a, b, c, d] = [-1, 0, 1, 2].map((k) => Math.max(0, Math.min(columns - 1, base + k)));
    const wa = (-t * (1 - t) ** 2) / 2, wd = (-t * t * (1 - t)) / 2;
    const wb = 1 - 2.5 * t * t + 1.5 * t ** 3, wc = 1 - wa - wb - wd;
    for (let row = 0, at = 0; row < rows; row++, at += columns) {
      out[i * rows + row] = wa * values[at + a] + wb * values[at + b] + wc * values[at + c] + wd * values[at + d];
    }
  }
  return out;
}

// The density above which the given shares of attention lie.
function levelsHolding(map, shares) {
  const sorted = map.values.slice().sort().reverse();
  let held = 0, index = 0;
  return shares.map((share) => {
    while (held < share * map.total && index < sorted.length - 1) held += sorted[index++];
    return sorted[index];
  });
}

const CONTOURS = [
  { share: 0.25, colour: [235, 45, 45] },
  { share: 0.5, colour: [255, 196, 0] },
  { share: 0.75, colour: [30, 160, 255] },
];

const PAINTERS = {
  heat(pixels, fine, map, palette) {
    const low = map.values.reduce((a, b) => Math.min(a, b));
    for (let i = 0; i < fine.length; i++) {
      const level = Math.max(0, Math.min(255, Math.round((255 * (fine[i] - low)) / (1 - low || 1))));
      for (let k = 0; k < 4; k++) pixels.data[4 * i + k] = palette[4 * level + k];
    }
  },
  fog(pixels, fine, map) {
    const clear = levelsHolding(map, [0.5])[0];
    for (let i = 0; i < fine.length; i++) {
      pixels.data[4 * i + 3] = 240 * Math.max(0, 1 - (Math.max(fine[i], 0) / clear) ** 1.5);
    }
  },
  contour(pixels, fine, map) {
    const levels = levelsHolding(map, CONTOURS.map(({ share }) => share));
    const width = pixels.width, halfLine = Math.max(1.3, width / 600);
    for (let i = width; i < fine.length - width; i++) {
      const column = i % width;
      const across = fine[column + 1 < width ? i + 1 : i] - fine[column ? i - 1 : i];
      const down = fine[i + width] - fine[i - width];
      const slope = Math.sqrt(across * across + down * down) / 2 + 1e-9;
      for (let k = 0; k < levels.length; k++) {
        const inside = (fine[i] - levels[k]) / slope;
        if (inside < -halfLine - 0.5) continue;
        const line = Math.min(1, halfLine + 0.5 - Math.abs(inside));
        pixels.data.set(CONTOURS[k].colour, 4 * i);
        pixels.data[4 * i + 3] = Math.max(45, 255 * line);
        break;
      }
    }
  },
};

function paintMap(canvas, map, view, palette) {
  const { width, height } = canvas, context = canvas.getContext("2d");
  const fine = stretchAndTurn(stretchAndTurn(map.values, map.rows, map.columns, width), width, map.rows, height);
  const pixels = context.createImageData(width, height);
  PAINTERS[view](pixels, fine, map, palette);
  context.putImageData(pixels, 0, 0);
}
