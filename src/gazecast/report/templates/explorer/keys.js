// Making and changing regions without a pointer.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// In the middle of the part of the picture that is in view.
function addRegion() {
  if ($("stage").getBoundingClientRect().bottom < 200) $("stage").scrollIntoView({ block: "end" });
  const stage = $("stage").getBoundingClientRect(), frame = $("frame").getBoundingClientRect();
  const [left, top] = placeOf({ clientX: frame.left, clientY: $("tools").getBoundingClientRect().bottom });
  const [right, bottom] = placeOf({ clientX: frame.right, clientY: innerHeight });
  const width = Math.min(160 / stage.width, 0.4), height = Math.min(100 / stage.height, 0.4);
  const stagger = 12 * (shown.regions.all.length % 6);
  const across = (left + right - width) / 2 + stagger / stage.width, down = (top + bottom - height) / 2 + stagger / stage.height;
  focusRegion(shown.regions.add({ box: movedBox([0, 0, width, height], across, down) }));
}

$("boxes").onkeydown = (event) => {
  const { regions, item } = shown, id = event.target.regionId, arrow = ARROWS[event.key];
  if (arrow && !event.altKey) {
    const step = event.shiftKey ? 10 : 1, edit = event.ctrlKey || event.metaKey ? resizedBox : movedBox;
    const box = edit(regions.find(id).box, (step * arrow[0]) / item.width, (step * arrow[1]) / item.height, item);
    regions.change(id, { box }, `${edit.name} ${id}`);
    event.target.scrollIntoView({ block: "nearest", inline: "nearest" });
  } else if (event.key === "Delete" || event.key === "Backspace") {
    regions.remove(id);
    $("add").focus({ preventScroll: true });
  } else if (event.key === "Enter") {
    drawn.get(id).name.focus();
    drawn.get(id).name.select();
  } else {
    return;
  }
  event.preventDefault();
};

addEventListener("keydown", (event) => {
  if (event.key === "Escape") endDrag?.();
  const key = event.key.toLowerCase(), isTyping = event.target.matches("#regions input");
  if (!shown || isTyping || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) shown.regions.redo();
  else shown.regions.undo();
});

$("add").onclick = singleClick(addRegion);
$("undo").onclick = () => shown.regions.undo();
$("redo").onclick = () => shown.regions.redo();
