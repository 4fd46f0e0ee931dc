// Keeps the page current. An event only says that the story has been ranked again: the server
// renders it, and the parts that differ are swapped in, so focus and scroll stay where they are.
import { keepingScrollPosition } from "../shared/scroll_position.js";
import { compare, syncList } from "./list_updates.js";
import "./since_last_visit.js";

const RETRY_MS = 2000;
// The server sends a beat every 3 s. After this long without one, it is frozen or cut off.
const SILENCE_MS = 7000;
const LOAD_MS = 20_000;
const BACKGROUND_POLL_MS = 10_000;
const main = document.querySelector("main");
const story = new URL(main.dataset.story, location);

const toNews = document.querySelector("#to-news");

let newest = main.dataset.ranked;
let queue = Promise.resolve();
let events, retry, silence;
let connected = false;
let behind = false;
let signedOut = false;

function swapIn(fresh) {
  const comparison = compare(document, fresh);
  for (const list of main.querySelectorAll("[data-list]")) {
    syncList(list, fresh.getElementById(list.id), comparison);
  }
  for (const region of main.querySelectorAll("[data-region]")) {
    const update = fresh.getElementById(region.id);
    if (!region.isEqualNode(update)) region.replaceChildren(...update.childNodes);
  }
  Object.assign(main.dataset, fresh.querySelector("main").dataset);
  const news = Object.entries(comparison.tally).filter(([, count]) => count).map(([what, n]) => `${n} ${what}`);
  if (news.length && scrollY > innerHeight) toNews.hidden = false;
  if (news.length) document.querySelector("#announcer").textContent = `Lines on this page: ${news.join(", ")}.`;
}

async function load(ranked) {
  const address = new URL(location);
  address.searchParams.set("at", ranked); // Bypasses a CDN's copy of the ranking before.
  const response = await fetch(address, { cache: "no-cache", headers: { Accept: "text/html" }, signal: AbortSignal.timeout(LOAD_MS) });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  signedOut = response.status === 401;
  if (response.status === 404) return location.reload(); // The story was deleted.
  if (!fresh.querySelector("main[data-story]")) throw new Error(response.statusText);

  const focused = document.activeElement;
  const [key, section] = [focused.closest("[data-key]")?.id, focused.closest("section")];
  document.dispatchEvent(new Event("refreshing"));
  keepingScrollPosition(() => swapIn(fresh));
  document.dispatchEvent(new Event("refreshed"));
  if (!focused.isConnected && !document.querySelector("dialog[open]")) {
    // What had the focus was replaced, so a keyboard user carries on from where it stood.
    const place = document.getElementById(key) ?? section ?? main;
    place.tabIndex = -1;
    place.focus({ preventScroll: true });
  }
}

export function refresh({ force = false } = {}) {
  queue = queue.then(async () => {
    if (!force && main.dataset.ranked === newest) return;
    behind = await load(newest).then(() => false, () => true);
    clearTimeout(retry);
    if (behind) retry = setTimeout(refresh, RETRY_MS, { force: true });
    showConnection();
  });
  return queue;
}

// The page is live only if it hears of changes and can fetch them.
function showConnection() {
  const state = signedOut ? "Signed out" : main.dataset.closed ? "Ended" : connected && !behind ? "Live" : "Reconnecting";
  document.querySelector("#signed-out")?.toggleAttribute("hidden", !signedOut);
  Object.assign(document.querySelector("#connection"), { hidden: false, textContent: state, className: state === "Live" ? "badge live" : "badge" });
}

// A hidden tab closes its stream and polls instead: a browser allows only six connections to a host.
function connect() {
  events?.close();
  clearTimeout(silence);
  if (document.hidden) return;
  events = new EventSource(`${story}/events?brief=1&beat=1`);
  expectBeat();
  events.onopen = () => { connected = true; showConnection(); };
  events.addEventListener("beat", expectBeat);
  events.onmessage = (event) => { newest = event.data; refresh(); };
  events.onerror = () => {
    connected = false;
    showConnection();
    if (events.readyState !== EventSource.CLOSED) return;
    // A browser retries by itself, but not after an error page, which may mean that the story is gone.
    refresh({ force: !behind });
    setTimeout(connect, RETRY_MS);
  };
}

function expectBeat() {
  clearTimeout(silence);
  silence = setTimeout(() => {
    connected = false;
    showConnection();
    connect();
  }, SILENCE_MS);
}

function showSnippet() {
  const address = new URL(story);
  const [box, compact] = [document.querySelector("#embed"), document.querySelector("#embed-size")?.value];
  const parameters = [...new URLSearchParams(location.search), ["theme", document.querySelector("#embed-theme").value], ["compact", compact]];
  address.search = new URLSearchParams([...new Map(parameters)].filter(([name, value]) => value && name !== "shown"));
  box.value = box.dataset[compact ? "compact" : "full"]
    .replace("{page}", () => address.href.replaceAll("&", "&amp;"))
    .replace(/(?<=<script src=")\{script\}/, () => new URL("../embed.js", import.meta.url));
}

addEventListener("scroll", () => { toNews.hidden ||= scrollY < innerHeight / 2; }, { passive: true });
document.addEventListener("visibilitychange", connect);
setInterval(() => document.hidden && refresh({ force: true }), BACKGROUND_POLL_MS);
document.querySelector("footer")?.addEventListener("change", showSnippet);
connect();
if (document.querySelector("#embed")) showSnippet();
