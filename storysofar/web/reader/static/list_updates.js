// Brings a list up to date, and shows the reader what is new in it and what has gone.
import { keepingScrollPosition } from "../shared/scroll_position.js";

const NOTICE_MS = 60_000;
// Too many marks would hide what is newest, so the older ones are removed.
const MOST_NOTICES = 3;

// For each list, the items and the words that this reader has been shown, and its notices.
const memories = new Map();
const wordsOf = (item, which = ".text") => [...item.querySelectorAll(which)].map((each) => each.textContent);
const foldedIn = (item) => [...item.querySelectorAll("[data-folded]")].map((each) => each.dataset.folded);
const isItem = (child) => "key" in child.dataset;

function remember(list) {
  if (!memories.has(list)) memories.set(list, { seen: new Set(), notices: [] });
  const memory = memories.get(list);
  for (const item of [...list.children].filter(isItem)) {
    [item.dataset.key, ...wordsOf(item)].forEach((each) => memory.seen.add(each));
  }
  return memory;
}

function mark(item, change) {
  const label = Object.assign(document.createElement("mark"), { textContent: change });
  item.querySelector(".at").append(label);
  item.dataset.change = change;
  return label;
}

// The notice never repeats the old words, which may have been retracted.
function removalNotice(item, kind) {
  const at = item.querySelector("time").textContent;
  const textContent = `${kind === "days" ? "The entry for" : "A report of"} ${at} has been removed.`;
  const notice = Object.assign(document.createElement("li"), { className: "removed", textContent });
  notice.dataset.was = item.dataset.key;
  return notice;
}

// Keeps the old item if its content is the same, so that a selection or focus in it survives.
function itemToShow(was, item) {
  if (was.dataset.print === item.dataset.print && was.querySelector(".why")?.tagName === item.querySelector(".why")?.tagName) {
    was.querySelector("[data-live]")?.replaceWith(item.querySelector("[data-live]"));
    was.classList.toggle("turning-point", item.classList.contains("turning-point"));
    return was;
  }
  if (was.querySelector("details[open]")) item.querySelector("details")?.setAttribute("open", "");
  return item;
}

// Each line of the logs on a page, wherever it stands, with a hash of its article's id.
const reportsIn = (page) => new Map((page.querySelector("main").dataset.reports).split(" ").filter(Boolean).map((each) => each.split(":")));

// What is needed to tell why a line has left its list. Call it before any list is changed.
export function compare(page, fresh) {
  const [before, after] = [reportsIn(page), reportsIn(fresh)];
  const articles = (these, others) => new Set([...these].filter(([key, article]) => article && !others.has(key)).map(([, article]) => article));
  const [lost, gained] = [articles(before, after), articles(after, before)];
  // A line has been corrected if another of its article has come as it went.
  const isCorrected = (key) => {
    const article = before.has(key) ? !after.has(key) && before.get(key) : after.get(key);
    return lost.has(article) && gained.has(article);
  };
  const seen = new Set(wordsOf(page, "[data-list]:not(.proposals) .text"));
  const [newest] = after.keys();
  return {
    isCorrected,
    stands: (key) => after.has(key),
    stood: (key) => before.has(key),
    wasShown: (words) => seen.has(words),
    arrived: after.size > 0 && !before.has(newest),
    tally: { new: 0, updated: 0, corrected: 0, removed: 0 },
  };
}

function changeOf(item, seen, { isCorrected }) {
  if (isCorrected(item.dataset.key)) return wordsOf(item, ".tag").includes("Edited") ? "updated" : "corrected";
  return seen.has(item.dataset.key) ? "updated" : "new";
}

// Makes `list` match `fresh`, and adds what it marks to the comparison's `tally`.
export function syncList(list, fresh, comparison) {
  const { seen, notices } = remember(list);
  const { isCorrected, stands, stood, wasShown, arrived, tally } = comparison;
  const kind = list.dataset.list;
  const children = [...list.children];
  const old = new Map(children.filter(isItem).map((item) => [item.dataset.key, item]));
  // A line that has been folded under a newer report has not gone, and an open fold stays open.
  const folds = new Map(children.flatMap((item) => foldedIn(item).map((key) => [key, item])));
  const before = (item) => [item.dataset.key, ...foldedIn(item)].map((key) => old.get(key) ?? folds.get(key)).find(Boolean);
  const keys = [...fresh.children].map((item) => item.dataset.key);
  // A log has a fixed length, so an item that enters or leaves at its end is neither new nor removed.
  const lastKept = keys.findLastIndex((key) => old.has(key));
  const made = [];

  const items = [...fresh.children].map((item, place) => {
    const was = before(item);
    const change = changeOf(item, seen, comparison);
    const pushedIn = kind === "log" && lastKept >= 0 && place > lastKept && keys.length <= old.size && change === "new";
    const isNews = !pushedIn && wordsOf(item, ".text:not(.thread *)").some((words) => !seen.has(words) && !wasShown(words));
    const next = was ? itemToShow(was, item) : item;
    if (isNews) {
      made.push(mark(next, change));
      tally[change] += 1;
    } else if (was && next !== was && was.dataset.key === item.dataset.key && was.querySelector("mark")) {
      next.querySelector(".at").append(was.querySelector("mark"));
    }
    return next;
  });

  let place = 0;
  children.forEach((child, index) => {
    const { key, was } = child.dataset;
    const kept = items.findIndex((item) => item.dataset.key === (key ?? was));
    const pushedOut = kind === "log" && arrived && !children.slice(index).some((each) => keys.includes(each.dataset.key));
    const mayBeWithdrawn = kind !== "points" || (stood(key) && !arrived);
    if (kept >= 0) place = kept + 1;
    else if (!isItem(child)) items.splice(place++, 0, child);
    else if (mayBeWithdrawn && !pushedOut && !stands(key) && !isCorrected(key)) {
      made.push(removalNotice(child, kind));
      items.splice(place++, 0, made.at(-1));
      tally.removed += 1;
    }
  });

  children.filter((child) => !items.includes(child)).forEach((child) => child.remove());
  items.forEach((item, index) => {
    if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
  });
  notices.push(...(kind === "days" ? made : made.toReversed())); // A log's top notices go last.
  notices.splice(0, Math.max(notices.length - Math.max(made.length, MOST_NOTICES), 0)).forEach(dismiss);
  if (made.length) setTimeout(() => keepingScrollPosition(() => made.forEach(dismiss)), NOTICE_MS);
}

function dismiss(notice) {
  delete notice.closest("[data-change]")?.dataset.change;
  notice.remove();
}
