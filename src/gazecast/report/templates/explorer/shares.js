// The share of attention in a box, as `analysis/shares.py` measures it.
// A box is x, y, width and height as fractions of the picture.

// Recorded fixations are counted, not blurred. NaN if there are none.
function countedShare(gaze, [x, y, width, height], weightOf = () => 1) {
  let inside = 0, total = 0;
  for (const one of gaze) {
    total += weightOf(one);
    if (x <= one.x && one.x < x + width && y <= one.y && one.y < y + height) inside += weightOf(one);
  }
  return inside / total;
}

// The screen that a box begins on, scrolled until all of the box shows.
function screenOf({ screen }, [, y, , height]) {
  const bottom = Math.min(Math.max((Math.floor(y / screen + 1e-9) + 1) * screen, y + height), 1);
  const top = Math.max(Math.min(bottom - screen, y), 0);
  return [0, top, 1, bottom - top];
}

function shareOf(map, box) {
  return map.gaze ? countedShare(map.gaze, box) : massOf(map, box) / massOf(map, screenOf(map, box));
}

const areaOf = (map, box) => areaOfRect(box) / areaOfRect(screenOf(map, box));

function massOf({ values, rows, columns }, [x, y, width, height]) {
  const across = cellWeights(x, width, columns);
  let sum = 0;
  for (const [row, tall] of cellWeights(y, height, rows)) {
    for (const [column, wide] of across) sum += values[row * columns + column] * tall * wide;
  }
  return sum;
}

// How much each cell counts along one side of a box, where the density is linear between centres.
function cellWeights(start, length, cells) {
  const from = start * cells - 0.5, to = (start + length) * cells - 0.5, weights = [];
  const below = (offset) => (offset < 0 ? Math.max(1 + offset, 0) ** 2 / 2 : 1 - Math.max(1 - offset, 0) ** 2 / 2);
  for (let cell = Math.floor(from); cell <= Math.ceil(to); cell++) {
    weights.push([clamp(cell, 0, cells - 1), below(to - cell) - below(from - cell)]);
  }
  return weights;
}
