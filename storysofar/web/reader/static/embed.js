// Runs in the embedding page: sizes each storysofar frame, scrolls for it, and reloads it if it fails.
(() => {
  const PING_MS = 2000;
  const MAX_SILENCES = 3;
  const origin = new URL(document.currentScript.src).origin;
  const frames = () =>
    [...document.querySelectorAll("iframe")].filter((f) => f.src.startsWith(`${origin}/`) && f.src.includes("/stories/"));
  const unanswered = new WeakMap();

  // Returns what scrolls the frame, and how far the frame's top has scrolled out of it.
  function scrollerAndOffset(frame) {
    let box = frame.parentElement;
    const scrolls = () => box.scrollHeight > box.clientHeight && /auto|scroll/.test(getComputedStyle(box).overflowY);
    while (box && box !== document.body && !scrolls()) box = box.parentElement;
    const inner = box && box !== document.body;
    return [inner ? box : window, (inner ? box.getBoundingClientRect().top : 0) - frame.getBoundingClientRect().top];
  }

  addEventListener("message", ({ source, data }) => {
    const frame = frames().find((each) => each.contentWindow === source);
    if (!frame || !Number.isFinite(data?.storysofarHeight)) return;
    unanswered.set(frame, 0);
    const [scroller, above] = scrollerAndOffset(frame);
    const beingRead = above > 0 && above < frame.offsetHeight;
    frame.style.height = `${data.storysofarHeight + 1}px`;
    // Resizing may itself have scrolled the page, so the distance is measured again.
    const scrollTo = (top) => scroller.scrollBy({ top: top - scrollerAndOffset(frame)[1], behavior: "instant" });
    if (Number.isFinite(data.reveal) && (data.reveal > 0 || above > 0)) scrollTo(data.reveal);
    if (data.moves?.length && beingRead) scrollTo(above + (data.moves.find(([top]) => top >= above) ?? data.moves.at(-1))[1]);
  });

  function reload(frame) {
    unanswered.set(frame, -Infinity); // However slowly it loads, it is left to finish.
    frame.addEventListener("load", () => unanswered.set(frame, 0), { once: true });
    frame.setAttribute("src", frame.src);
  }

  // A frame that shows the browser's or a proxy's error page runs no script of ours, and is silent.
  function pingFrames() {
    for (const frame of frames()) {
      const silences = (unanswered.get(frame) ?? 0) + 1;
      unanswered.set(frame, silences);
      frame.contentWindow.postMessage("storysofar-height?", "*");
      if (silences <= MAX_SILENCES) continue;
      fetch(frame.src, { cache: "no-store", credentials: "omit" })
        .then((response) => response.ok && unanswered.get(frame) >= silences && reload(frame))
        .catch(() => {});
    }
  }
  pingFrames();
  setInterval(pingFrames, PING_MS);
})();
