// Puts each label beside its region, where it hides the least of any region or earlier label.

const areaOfRect = ([, , width, height]) => width * height;

function overlapOf([x, y, width, height], [left, top, wide, tall]) {
  const across = Math.min(x + width, left + wide) - Math.max(x, left);
  const down = Math.min(y + height, top + tall) - Math.max(y, top);
  return Math.max(across, 0) * Math.max(down, 0);
}

function placeLabels() {
  const stage = [0, 0, $("stage").clientWidth, $("stage").clientHeight], { all } = shown.regions;
  const boxes = all.map(({ box }) => box.map((value, i) => value * stage[2 + (i % 2)]));
  const labels = all.map(({ id }) => drawn.get(id).label);
  const sizes = labels.map((label) => [label.offsetWidth, label.offsetHeight]), taken = [...boxes];
  boxes.forEach(([x, y, width, height], index) => {
    const [wide, tall] = sizes[index], gap = 3;
    const lefts = [x, x + width - wide], tops = [y - tall - gap, y + height + gap];
    const places = [
      ...tops.flatMap((top) => lefts.map((left) => [left, top])),
      [x + width + gap, y - gap],
      [x - wide - gap, y - gap],
      [x, y],
      ...[1, 2, 3].flatMap((rows) => [[x, tops[0] - rows * tall], [x, tops[1] + rows * tall]]),
    ].map(([left, top]) => [clamp(left, 0, stage[2] - wide), clamp(top, 0, stage[3] - tall), wide, tall]);
    // Covering a corner of a large region costs less than moving far from one's own.
    const costs = places.map((place, rank) => taken.reduce((sum, other) => sum + overlapOf(place, other) / areaOfRect(other), rank / 200));
    const best = places[costs.indexOf(Math.min(...costs))];
    taken.push(best);
    Object.assign(labels[index].style, { left: `${best[0] - x}px`, top: `${best[1] - y}px` });
  });
}
