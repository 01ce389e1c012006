// Unpacking the densities and the recorded gaze.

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
    return { values, total, rows: item.rows, columns: item.columns, screen: item.screen_px / item.height, gaze: now, allGaze: gaze };
  };
}

function unpackGaze(item) {
  const numbers = new Float32Array(bytesOf(item.gaze).buffer);
  return Array.from({ length: numbers.length / 4 }, (_, i) => {
    const [x, y, start, end] = numbers.subarray(4 * i, 4 * i + 4);
    return { x, y, start, end };
  });
}
