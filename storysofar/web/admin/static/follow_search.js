// Turns the search on the page into a live story, and goes to it.
import { request, pathOf } from "../shared/requests.js";

const PROGRESS_MS = 1000;
const form = document.querySelector("#follow");
const search = document.querySelector("[role=search]");
const status = document.querySelector("#following");
const findStory = async (name) => (await request("GET", "stories")).find((each) => each.story === name);
const showStatus = (textContent, className = "facts") => Object.assign(status, { textContent, className });

function overwriteQuestion({ settings: { query, start, end } }, window) {
  const span = (from, to) => `from ${from ?? "the beginning"} ${to ? `to ${to}` : "on"}`;
  return [
    "There is already a story of that name.",
    query && query !== search.q.value.trim() && `Its query is: ${query}\nArticles that match only that query will leave the story.`,
    !query && "It will keep its articles, and gain those that match.",
    (start !== window.from || end !== window.to) && `It runs ${span(start, end)}, and will run ${span(window.from, window.to)}.`,
    "Give it this search?",
  ].filter(Boolean).join("\n\n");
}

async function showProgress(name, isOver) {
  const { done, total } = (await findStory(name).catch(() => null))?.filling ?? {};
  if (isOver()) return;
  if (total) showStatus(`Filling the story from the archive: ${done.toLocaleString("en")} of ${total.toLocaleString("en")} articles.`);
  setTimeout(showProgress, PROGRESS_MS, name, isOver);
}

search.addEventListener("input", () => {
  if (!form) return;
  form.ends.parentElement.hidden = !search.to.value;
  document.querySelector("#changed").hidden = [search.q, search.from, search.to].every((field) => field.value === field.defaultValue);
});

form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const name = form.story.value.trim();
  const window = { from: search.from.value || null, to: (form.ends.checked && search.to.value) || null };
  if (!search.reportValidity()) return;
  let over = false;
  event.submitter.disabled = true;
  try {
    const [path, old] = [pathOf(name), await findStory(name)];
    if (old && !confirm(overwriteQuestion(old, window))) return;
    showStatus("Filling the story from the archive…");
    setTimeout(showProgress, PROGRESS_MS / 2, name, () => over);
    const view = new URLSearchParams({ from: window.from ?? "open", to: window.to ?? "open" });
    await request("POST", `${path}/follow?${view}`, { query: search.q.value.trim() });
    location.assign(path);
  } catch (error) {
    const begun = status.textContent.startsWith("Filling") ? " If the story was begun, follow again to finish it." : "";
    showStatus(`Not followed to the end: ${error.message}.${begun}`, "bad");
  } finally {
    over = true;
    event.submitter.disabled = false;
  }
});
