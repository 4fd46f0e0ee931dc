// The desk's requests to the server, and the messages that show the editor how they went.
import { element } from "../shared/requests.js";
import { refresh } from "../reader/live_page.js";

const MESSAGE_MS = 12_000;
export const story = document.querySelector("main").dataset.story;
// Identifies this editor and story in the keys under which unsaved text is kept in the browser.
export const draftOwner = JSON.stringify([document.querySelector("#drafts").dataset.editor, new URL(story, location).pathname]);
const editor = document.querySelector("#editor");
const message = document.querySelector("#message");

// One at a time, so that verdicts typed in a hurry are carried out in order.
let queue = Promise.resolve();
let fading;

if (editor) {
  editor.value = localStorage.getItem("storysofar-editor") ?? "";
  editor.oninput = () => localStorage.setItem("storysofar-editor", editor.value);
}

export function showMessage(text) {
  message.textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => message.replaceChildren(), MESSAGE_MS);
}

// Returns the server's answer, with `problem` set if it was not carried out in full.
export async function storyRequest(method, path, body) {
  const response = await fetch(story + path, { method, body: body && JSON.stringify(body) }).catch(() => null);
  const answer = (await response?.json().catch(() => null)) ?? {};
  if (response?.status === 401) answer.detail = "you are signed out";
  const problem = response?.ok ? answer.skipped?.[0]?.reason : answer.detail ?? "the server is out of reach";
  const current = answer.current ?? answer.skipped?.[0]?.current;
  return Object.assign(answer, { problem, current, conflict: response?.status === 409 || Boolean(current) });
}

function queueWrite(...args) {
  queue = queue.then(async () => {
    showMessage("Saving…");
    const answer = await storyRequest(...args);
    await refresh({ force: true });
    message.replaceChildren();
    if (answer.note) showMessage(answer.note);
    return answer;
  });
  return queue;
}

const by = () => editor?.value ?? "";
export const makeEdit = (edit) => queueWrite("POST", "/edits", { ...edit, by: by() });
export const undo = (id) => queueWrite("DELETE", `/edits/${id}?by=${encodeURIComponent(by())}`);
export const decide = (verdict, proposals, options) => queueWrite("POST", `/${verdict}`, { proposals, ...options, by: by() });
export const configure = (settings) => queueWrite("PATCH", "", settings);

export async function showingFailure(sending) {
  const answer = await sending;
  if (answer.problem) showMessage(`Not saved: ${answer.problem}.`);
  return answer;
}

// Shows in a dialog why the edit was not saved, and any text that has replaced what was edited.
export function showProblem(dialog, { problem, current }, advice) {
  const box = dialog.querySelector(".alert");
  box.hidden = !problem;
  box.replaceChildren(element("b", {}, `Not saved: ${problem}.`));
  if (current) box.append(" It now reads:", element("blockquote", {}, current));
  if (advice) box.append(element("p", {}, advice));
}

// Restores focus on closing, even if the item that opened the dialog has been replaced meanwhile.
export function openDialog(dialog) {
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
