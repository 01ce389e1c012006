// Densities: unpacking them, measuring boxes on them and painting them.

const bytesOf = (base64) => {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
};

async function unpackMaps(item) {
  const inflated = new Blob([bytesOf(item.maps)]).stream().pipeThrough(new DecompressionStream("deflate"));
  const roots = new Uint8Array(await new Response(inflated).arrayBuffer());
  const cells = item.rows * item.columns;
  const gaze = item.gaze && unpackGaze(item);
  return (index) => {
    const values = new Float32Array(cells);
    let total = 0;
    for (let i = 0; i < cells; i++) total += values[i] = (roots[index * cells + i] / 255) ** 2;
    const time = item.times_s?.[index] + 1e-4;
    const now = gaze && item.times_s ? gaze.filter(({ start, end }) => start <= time && time < end) : gaze;
    return { values, total, rows: item.rows, columns: item.columns, gaze: now, allGaze: gaze };
  };
}

function unpackGaze(item) {
  const numbers = new Float32Array(bytesOf(item.gaze).buffer);
  return Array.from({ length: numbers.length / 4 }, (_, i) => {
    const [x, y, start, end] = numbers.subarray(4 * i, 4 * i + 4);
    return { x, y, start, end };
  });
}

// Recorded fixations are counted, not blurred. NaN if there are none.
function countedShare(gaze, [x, y, width, height], weightOf = () => 1) {
  let inside = 0, total = 0;
  for (const one of gaze) {
    total += weightOf(one);
    if (x <= one.x && one.x < x + width && y <= one.y && one.y < y + height) inside += weightOf(one);
  }
  return inside / total;
}

// `box` is x, y, width and height as fractions of the picture. Cut cells count in part.
function shareOf(map, [x, y, width, height]) {
  if (map.gaze) return countedShare(map.gaze, [x, y, width, height]);
  const left = x * map.columns, right = Math.min((x + width) * map.columns, map.columns);
  const top = y * map.rows, bottom = Math.min((y + height) * map.rows, map.rows);
  let sum = 0;
  for (let row = Math.floor(top); row < bottom; row++) {
    const tall = Math.min(row + 1, bottom) - Math.max(row, top);
    for (let column = Math.floor(left); column < right; column++) {
      const wide = Math.min(column + 1, right) - Math.max(column, left);
      sum += map.values[row * map.columns + column] * tall * wide;
    }
  }
  return sum / map.total;
}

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
