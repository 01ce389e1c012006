// Small helpers for the document.

const $ = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const percent = (share) => (Number.isNaN(share) ? "–" : `${(100 * share).toFixed(1)}%`);

// Names are users' text, so they only ever go in as text nodes or values.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// The second half of a double click may land on whatever the first half moved under the pointer.
const singleClick = (act) => (event) => event.detail > 1 || act();

function say(message, ...buttons) {
  $("message").replaceChildren(message, ...buttons);
  $("message").hidden = !message;
}
