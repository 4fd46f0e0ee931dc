// Reloads the page's #fresh element every few seconds, and warns if it cannot, as stale figures mislead.
// Only what differs is changed, so selections, focus and scrolled tables stay as they are.
import { request } from "./requests.js";

const EVERY_MS = Number(document.querySelector("#fresh")?.dataset.every ?? 3000);
const keyOf = (node) => `${node.nodeName} ${node.id || node.dataset?.key || ""}`;
let latestRequest = 0;
let timer;

function patchText(old, { data }) {
  let [start, end] = [0, 0];
  const shorter = Math.min(old.length, data.length);
  while (start < shorter && old.data[start] === data[start]) start += 1;
  while (start + end < shorter && old.data.at(-1 - end) === data.at(-1 - end)) end += 1;
  old.replaceData(start, old.length - start - end, data.slice(start, data.length - end));
}

function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return patchText(old, fresh);
  old.getAttributeNames().filter((name) => !fresh.hasAttribute(name)).forEach((name) => old.removeAttribute(name));
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);

  const unmatched = new Map();
  for (const child of old.childNodes) unmatched.set(keyOf(child), [...(unmatched.get(keyOf(child)) ?? []), child]);
  const wanted = [...fresh.childNodes].map((child) => {
    const kept = unmatched.get(keyOf(child))?.shift();
    if (kept) patch(kept, child);
    return kept ?? child;
  });
  [...unmatched.values()].flat().forEach((child) => child.remove());
  // Moving a node would drop a selection in it, so its neighbours move instead.
  const selected = wanted.find((child) => child.parentNode === old && child.contains(getSelection().anchorNode));
  wanted.forEach((child, place) => {
    while (child === selected && old.childNodes[place] !== selected) old.append(old.childNodes[place]);
    if (old.childNodes[place] !== child) old.insertBefore(child, old.childNodes[place] ?? null);
  });
}

export async function refresh() {
  const thisRequest = (latestRequest += 1);
  clearTimeout(timer);
  const response = await fetch(location, { headers: { Accept: "text/html" }, signal: AbortSignal.timeout(5 * EVERY_MS) }).catch(() => null);
  const html = await response?.text().catch(() => "");
  if (thisRequest !== latestRequest) return;
  const fresh = new DOMParser().parseFromString(html ?? "", "text/html").querySelector("#fresh");
  if (fresh) patch(document.querySelector("#fresh"), fresh);
  const signedOut = [401, 403].includes(response?.status);
  document.querySelector("#signed-out")?.toggleAttribute("hidden", !signedOut);
  document.querySelector("#out-of-reach").hidden = Boolean(fresh) || signedOut;
  if (!fresh) {
    document.querySelector("#fresh").classList.add("stale");
    document.querySelector("#verdict")?.replaceChildren();
  }
  timer = setTimeout(refresh, EVERY_MS);
}

// A button with data-ask="METHOD path" sends that request, with any data-body, and then refreshes.
document.addEventListener("click", async ({ target }) => {
  const { ask: call, body, confirm: question } = target.dataset;
  if (!call || (question && !confirm(question))) return;
  target.disabled = true;
  await request(...call.split(" "), body && JSON.parse(body)).catch((error) => alert(`Not done: ${error.message}.`));
  target.disabled = false;
  refresh();
});

timer = setTimeout(refresh, EVERY_MS);
