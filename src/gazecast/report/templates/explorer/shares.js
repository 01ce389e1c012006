// The share of attention in a box.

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
