// The proposals that wait for approval, and their keyboard shortcuts. Each is sent back as the page
// has it, so that what is approved is what the editor saw.
import { decide, showMessage } from "./edit_requests.js";

const section = document.querySelector(".waiting");
const KEYS = { a: "approve", e: "reword-proposal", o: "pick", s: "source", r: "reject" };
const FOR_ALL = { A: "approve-all", R: "reject-all" };

export const itemsIn = (place) => [...place.querySelectorAll(".queue > ol > li:not([inert])")].filter((item) => item.checkVisibility());
const waiting = () => itemsIn(section);
export const proposalOf = (item) => JSON.parse(item.dataset.proposal);
// An item is one proposal, or a thread of them.
export const proposalsOf = (item) => [item, ...item.querySelectorAll("[data-proposal]")].map(proposalOf);

export async function submitVerdict(verdict, items, proposals = items.flatMap(proposalsOf)) {
  if (!items.length) return;
  const [all, focused] = [waiting(), document.activeElement.closest("li")];
  const others = [...all.slice(all.indexOf(focused)), ...all.toReversed()].filter((item) => !items.includes(item));
  if (items.includes(focused) && all.includes(focused)) others[0]?.focus({ preventScroll: true });
  items.forEach((item) => { item.inert = true; });
  const { done = [], skipped = [], problem } = await decide(verdict, proposals);
  items.forEach((item) => { item.inert = false; });
  if (section.contains(document.activeElement)) document.activeElement.scrollIntoView({ block: "nearest" });
  const did = `${verdict === "approve" ? "Approved" : "Rejected"} ${done.length}.`;
  showMessage(!problem ? did : done.length ? `${did} Left ${skipped.length}: ${problem}.` : `Not saved: ${problem}.`);
}

function showWaits() {
  for (const each of document.querySelectorAll("[data-since]")) {
    const minutes = Math.floor((Date.now() / 1000 - each.dataset.since) / 60);
    each.textContent = minutes < 1 ? "under a minute" : minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h`;
  }
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]") || event.target.closest("input, textarea, select")) return;
  // Caps Lock must not turn one verdict into all.
  const key = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const [items, item] = [waiting(), event.target.closest("[data-proposal]")];
  if (key === "j" || key === "k") {
    (items.includes(item) ? items[items.indexOf(item) + (key === "j" ? 1 : -1)] : items[0])?.focus();
  } else if (key in FOR_ALL && items.length && !event.repeat) {
    const queue = event.target.closest(".queue") ?? document.querySelector("#waiting").parentElement;
    if (itemsIn(queue).length) queue.querySelector(`[data-do=${FOR_ALL[key]}]`).click();
  } else if (key in KEYS && item && !event.repeat) {
    event.preventDefault();
    const place = key === "s" ? ":scope > .sides > :last-child" : ":scope > .tools";
    item.querySelector(`${place} [data-do=${KEYS[key]}]`)?.click();
  }
});

document.addEventListener("refreshed", showWaits);
setInterval(showWaits, 10_000);
showWaits();
