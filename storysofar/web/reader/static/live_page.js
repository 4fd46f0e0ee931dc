// Keeps the page current. An event only says that the story has been ranked again: the server
// renders it, and the parts that differ are swapped in, so focus and scroll stay where they are.
import { keepingScrollPosition } from "../shared/scroll_position.js";
import { syncList } from "./list_updates.js";
import "./since_last_visit.js";

const RETRY_MS = 2000;
const BACKGROUND_POLL_MS = 10_000;
const main = document.querySelector("main");
const story = new URL(main.dataset.story, location);

let newest = main.dataset.ranked;
let queue = Promise.resolve();
let events, retry;
let connected = false;
let behind = false;
let signedOut = false;

function swapIn(fresh) {
  const tally = { new: 0, updated: 0, removed: 0 };
  for (const list of main.querySelectorAll("[data-list]")) {
    syncList(list, fresh.getElementById(list.id), tally);
  }
  for (const region of main.querySelectorAll("[data-region]")) {
    const update = fresh.getElementById(region.id);
    if (!region.isEqualNode(update)) region.replaceChildren(...update.childNodes);
  }
  Object.assign(main.dataset, fresh.querySelector("main").dataset);
  const news = Object.entries(tally).filter(([, count]) => count).map(([what, n]) => `${n} ${what}`);
  if (news.length) document.querySelector("#announcer").textContent = `Lines on this page: ${news.join(", ")}.`;
}

async function load(ranked) {
  const address = new URL(location);
  address.searchParams.set("at", ranked); // Bypasses a CDN's copy of the ranking before.
  const response = await fetch(address, { cache: "no-cache", headers: { Accept: "text/html" } });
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
  const state = signedOut ? "Signed out" : connected && !behind ? "Live" : "Reconnecting";
  document.querySelector("#signed-out")?.toggleAttribute("hidden", !signedOut);
  Object.assign(document.querySelector("#connection"), { hidden: false, textContent: state, className: state === "Live" ? "live" : "" });
}

// A hidden tab closes its stream and polls instead: a browser allows only six connections to a host.
function connect() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(`${story}/events?brief=1`);
  events.onopen = () => { connected = true; showConnection(); };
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

function showSnippet() {
  const address = new URL(story);
  const parameters = [...new URLSearchParams(location.search), ["theme", document.querySelector("#embed-theme").value]];
  address.search = new URLSearchParams([...new Map(parameters)].filter(([, value]) => value));
  document.querySelector("#embed").value =
    `<iframe src="${address.href.replaceAll("&", "&amp;")}" title="The story so far" style="width:100%;height:800px;border:0"></iframe>\n` +
    `<script src="${new URL("../embed.js", import.meta.url)}" async></script>`;
}

document.addEventListener("visibilitychange", connect);
setInterval(() => document.hidden && refresh({ force: true }), BACKGROUND_POLL_MS);
document.querySelector("#embed-theme").onchange = showSnippet;
connect();
showSnippet();
