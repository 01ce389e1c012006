// Brings a page to rest, and says where its elements are. Boxes count from the top of the page.
async ({ selectors, mostPx, settleMs }) => {
  const frame = () => new Promise(requestAnimationFrame);
  const height = () =>
    Math.max(innerHeight, document.documentElement.scrollHeight, document.body?.scrollHeight ?? 0);

  // Much loads or appears only once it has been scrolled to.
  for (let top = innerHeight; top < Math.min(height(), mostPx); top += innerHeight) {
    scrollTo({ top, behavior: "instant" });
    await frame();
    await frame();
  }
  scrollTo({ top: 0, left: 0, behavior: "instant" });
  const pictures = [...document.images].map((image) => {
    image.loading = "eager";
    return image.decode();
  });
  await Promise.race([
    Promise.allSettled([document.fonts.ready, ...pictures]),
    new Promise((done) => setTimeout(done, settleMs)),
  ]);
  await frame();
  for (const animation of document.getAnimations()) {
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime) && animation.playbackRate) {
      animation.finish();
    }
  }

  const bottomPx = Math.min(height(), mostPx);
  const boxOf = (element, rectangle = element.getBoundingClientRect()) => {
    if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return null;
    const [x, y] = [Math.max(rectangle.left, 0), Math.max(rectangle.top, 0)];
    const across = Math.min(rectangle.right, innerWidth) - x;
    const down = Math.min(rectangle.bottom, bottomPx) - y;
    return across > 1 && down > 1 ? [x, y, across, down] : null;
  };
  const inkOf = (element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return range.getBoundingClientRect();
  };
  const labelOf = (element) => {
    const source = element.currentSrc?.startsWith("data:") ? "" : element.currentSrc;
    const label =
      element.innerText?.trim() || element.getAttribute("aria-label") || element.alt ||
      (element.matches("input") && element.value) || element.querySelector("img")?.alt ||
      element.id || source?.split(/[?#]/)[0].split("/").pop();
    return String(label ?? "").replace(/\s+/g, " ").trim();
  };
  // Many buttons are plain boxes: a short text alone on a colour of its own.
  const looksLikeButton = (element) => {
    if (element.childElementCount || !/^\s*\S.{0,40}\s*$/.test(element.textContent)) return false;
    const { width, height } = element.getBoundingClientRect();
    const isFilled = getComputedStyle(element).backgroundColor !== "rgba(0, 0, 0, 0)";
    return isFilled && height >= 28 && height <= 120 && width > height && width <= 480;
  };
  const kindOf = (element) => {
    if (element.matches("h1, h2, h3, h4, h5, h6, [role=heading]")) return "heading";
    if (element.matches("button, [role=button], input[type=submit], input[type=button]")) return "button";
    if (element.matches("a, div, span") && looksLikeButton(element)) return "button";
    if (element.matches("a, [role=link]")) return "link";
    return element.matches("img, svg, video, canvas, [role=img]") ? "picture" : null;
  };

  const landmarks = [];
  const walk = (parent) => {
    for (const element of parent.children) {
      const kind = kindOf(element);
      // A heading's own box runs the width of the page, however short its words.
      const box = kind && boxOf(element, kind === "heading" ? inkOf(element) : undefined);
      if (box) landmarks.push([kind, labelOf(element), box]);
      else [element, element.shadowRoot].filter(Boolean).forEach(walk);
    }
  };
  walk(document);

  const invalid = [];
  const matches = selectors.map((selector) => {
    try {
      const all = [...document.querySelectorAll(selector)];
      return all.map((element) => ["element", "", boxOf(element)]).filter((found) => found[2]);
    } catch {
      invalid.push(selector);
      return [];
    }
  });
  return { height: height(), landmarks, matches, invalid };
}
