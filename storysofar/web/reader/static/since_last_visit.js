// Marks the lines that this reader has not seen, and counts them in a background tab's title.
// What was seen is kept in the browser, as hashes, so that no withdrawn words stay there.
const KEPT_LINES = 2000;
const CATCH_UP_MS = 5000;
const banner = document.querySelector("#since");
const title = document.title;

const VIEW = ["day", "page", "dates", "sentences", "from", "to", "compact"];
const view = new URLSearchParams([...new URLSearchParams(location.search)].filter(([name]) => VIEW.includes(name)));
const key = `storysofar:seen:${location.pathname}?${view}`;

function hash(text) {
  let sum = 0x811c9dc5;
  for (const character of text) sum = Math.imul(sum ^ character.codePointAt(0), 0x01000193);
  return sum >>> 0;
}

const linesIn = (selector) => [...document.querySelectorAll(selector)].map((text) => [hash(text.textContent), text]);
const everyLine = () => linesIn("[data-list] .text").map(([id]) => id);

// A browser may refuse its storage, as it often does to an embed. Every visit is then a first.
function stored() {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function store(lines) {
  try {
    localStorage.setItem(key, JSON.stringify([...new Set([...lines, ...(stored() ?? [])])].slice(0, KEPT_LINES)));
  } catch {}
}

const seen = new Set(stored() ?? everyLine());
const missed = new Set();
// A tab that was asleep learns what it missed only after the reader is back.
let awayUntil = Infinity;

function update() {
  const lines = linesIn("[data-list] .text:not(.thread *)");
  const unseen = new Set(lines.map(([id]) => id).filter((id) => !seen.has(id)));
  // What arrives while the reader is looking is marked as it arrives, by list_updates.js.
  if (Date.now() < awayUntil) unseen.forEach((id) => missed.add(id));
  document.title = document.hidden && unseen.size ? `(${unseen.size}) ${title}` : title;
  if (!document.hidden) {
    everyLine().forEach((id) => seen.add(id));
    store(everyLine());
  }
  show(lines.filter(([id]) => missed.has(id)));
}

function show(lines) {
  document.querySelectorAll("[data-missed]").forEach((item) => delete item.dataset.missed);
  const ids = { new: new Set(), corrected: new Set() };
  for (const [id, text] of lines) {
    const change = text.parentElement.querySelector(".tag.corrected") ? "corrected" : "new";
    text.closest("[data-key]").dataset.missed = change;
    ids[change].add(id);
  }
  const counts = Object.entries(ids).filter(([, { size }]) => size).map(([change, { size }]) => `${size} ${change}`);
  banner.hidden = !counts.length;
  banner.querySelector("span").textContent = `${counts.join(" and ")} since your last visit.`;
}

banner.querySelector("button").onclick = () => {
  const items = [...document.querySelectorAll("[data-missed]")];
  const next = items[(items.indexOf(document.activeElement) + 1) % items.length];
  if (!next.checkVisibility()) document.querySelector("#earlier").open = true;
  next.tabIndex = -1;
  next.focus();
};

document.addEventListener("refreshed", update);
document.addEventListener("visibilitychange", () => {
  if (document.hidden) missed.clear();
  awayUntil = document.hidden ? Infinity : Date.now() + CATCH_UP_MS;
  update();
});
update();
if (!document.hidden) awayUntil = 0;
