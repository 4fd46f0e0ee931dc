// Keeps the reader's scroll position, on a page of its own or in another site's frame. A frame is as tall as
// its page and cannot scroll, so it asks embed.js, in the page around it, to do that.

const root = document.documentElement;
const framed = window.parent !== window;
const tellParent = (message) => parent.postMessage({ storysofarHeight: root.offsetHeight, ...message }, "*");
const topOf = (element) => element.getBoundingClientRect().top;
const landmarks = () => [...document.querySelectorAll("h2[id], [data-key]")].filter((each) => each.offsetHeight);
const nameOf = (element) => element.id || `${element.parentElement.id} ${element.dataset.key}`;

// Makes a change to the page, and scrolls so that the first thing in view stays where it was.
export function keepingScrollPosition(change) {
  const before = new Map(landmarks().map((each) => [nameOf(each), topOf(each)]));
  change();
  const moves = landmarks()
    .filter((each) => before.has(nameOf(each)))
    .map((each) => [before.get(nameOf(each)), topOf(each) - before.get(nameOf(each))])
    .sort(([one], [other]) => one - other);
  if (scrollY > 0) scrollBy(0, (moves.find(([top]) => top >= 0) ?? moves.at(-1))?.[1] ?? 0);
  else if (framed) tellParent({ moves });
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  tellParent({ reveal: target?.offsetHeight ? topOf(target) + scrollY : 0 });
}

root.classList.add("steady");
if (framed) {
  root.classList.add("framed");
  new ResizeObserver(() => tellParent()).observe(root);
  addEventListener("message", (event) => event.data === "storysofar-height?" && tellParent());
  addEventListener("click", (event) => {
    const hash = event.target.closest("a[href^='#']")?.getAttribute("href");
    if (hash) reveal(hash);
  });
  const followedLink = document.referrer.split("?")[0] === location.origin + location.pathname;
  if (followedLink && performance.getEntriesByType("navigation")[0].type !== "reload") reveal(location.hash);
}
