// The desk's calls to the server, and what it tells the editor of them.
import { element } from "../ask.js";
import { refresh } from "../story.js";

const MESSAGE_MS = 12_000;
export const story = document.querySelector("main").dataset.story;
// Whose typing, of which story, this browser is keeping.
export const owner = JSON.stringify([document.querySelector("#drafts").dataset.editor, new URL(story, location).pathname]);
const editor = document.querySelector("#editor");
const message = document.querySelector("#message");

// One at a time, so that verdicts typed in a hurry are carried out in order.
let queue = Promise.resolve();
let fading;

if (editor) {
  editor.value = localStorage.getItem("storysofar-editor") ?? "";
  editor.oninput = () => localStorage.setItem("storysofar-editor", editor.value);
}

export function tell(text) {
  message.textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => message.replaceChildren(), MESSAGE_MS);
}

// Gives the server's answer, with `problem` set if it was not carried out in full.
export async function call(method, path, body) {
  const response = await fetch(story + path, { method, body: body && JSON.stringify(body) }).catch(() => null);
  const answer = (await response?.json().catch(() => null)) ?? {};
  if (response?.status === 401) answer.detail = "you are signed out";
  const problem = response?.ok ? answer.skipped?.[0]?.reason : answer.detail ?? "the server is out of reach";
  const current = answer.current ?? answer.skipped?.[0]?.current;
  return Object.assign(answer, { problem, current, conflict: response?.status === 409 || Boolean(current) });
}

function write(...request) {
  queue = queue.then(async () => {
    const answer = await call(...request);
    await refresh({ force: true });
    if (answer.note) tell(answer.note);
    return answer;
  });
  return queue;
}

const by = () => editor?.value ?? "";
export const make = (edit) => write("POST", "/edits", { ...edit, by: by() });
export const undo = (id) => write("DELETE", `/edits/${id}?by=${encodeURIComponent(by())}`);
export const decide = (verdict, proposals, options) => write("POST", `/${verdict}`, { proposals, ...options, by: by() });
export const configure = (settings) => write("PATCH", "", settings);

export async function reported(calling) {
  const answer = await calling;
  if (answer.problem) tell(`Not saved: ${answer.problem}.`);
  return answer;
}

// In a dialog: why it was not saved, beside whatever stands in its place now.
export function explain(dialog, { problem, current }, advice) {
  const box = dialog.querySelector(".alert");
  box.hidden = !problem;
  box.replaceChildren(element("b", {}, `Not saved: ${problem}.`));
  if (current) box.append(" It now reads:", element("blockquote", {}, current));
  if (advice) box.append(element("p", {}, advice));
}

// What opened a dialog is often replaced by the time that it closes, so the keyboard would lose its place.
export function open(dialog) {
  if (dialog.open) return;
  const item = document.activeElement.closest("[data-key]");
  const [list, place] = [item?.parentElement, item && [...item.parentElement.children].indexOf(item)];
  dialog.showModal();
  dialog.addEventListener("close", () => {
    if (!item || item.isConnected) return;
    const next = document.getElementById(item.id) ?? list.children[place] ?? list.lastElementChild;
    if (next && !next.hasAttribute("tabindex")) next.tabIndex = -1;
    next?.focus();
  }, { once: true });
}
