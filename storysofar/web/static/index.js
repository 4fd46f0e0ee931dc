// Filters the list of stories as one types, and starts stories.
import { ask, element, onAsk, pathOf } from "./ask.js";
import { refresh } from "./fresh.js";
import "./command.js";

const LISTED = 5;
const form = document.querySelector("#new-story");
const outcome = document.querySelector("#outcome");
const created = new Set();
const line = (...parts) => element("p", {}, ...parts);
const bad = (text) => element("p", { className: "bad" }, text);

function remarks({ rejections = [], rejected = 0, no_sentence: mute = {} }) {
  const more = rejected - Math.min(rejections.length, LISTED);
  return [
    ...rejections.slice(0, LISTED).map(({ origin, reason }) => bad(`Skipped ${origin.replace(/^body:/, "line ").replace(/^body(, )?/, "") || "the file"}: ${reason}.`)),
    ...(more ? [bad(`Skipped ${more} more.`)] : []),
    ...Object.entries(mute).slice(0, LISTED).map(([id, why]) => bad(`Article ${id} gives no sentence, because ${why}.`)),
  ];
}

function receipt(from, answer) {
  const counts = ["accepted", "updated", "retracted", "duplicates", "rejected"].filter((name) => answer[name]);
  return [line(`${from}: ${counts.map((name) => `${answer[name]} ${name}`).join(", ") || "no articles yet"}.`), ...remarks(answer)];
}

function advice({ message, mended }, path) {
  const mend = element("button", { type: "button" }, `Change it to: ${mended}`);
  mend.onclick = () => attempt(mend, async (said) => {
    await ask("PATCH", path, { query: mended });
    said.push(line(`The query is now: ${mended}`), opener(path));
  });
  return [bad(`In the query, ${message}.`), ...(mended ? [line(mend)] : [])];
}

const opener = (path) => line(element("a", { href: path }, "Open the story"));

// "first-story" is shown as "First story", so that is what people type.
async function meantBy(typed) {
  const plain = (name) => name.toLowerCase().replace(/[-_]/g, " ");
  const alike = (await ask("GET", "stories")).map(({ story }) => story).filter((story) => plain(story) === plain(typed));
  const question = `There is a story named “${alike[0]}”. Do you mean that one? Cancel starts another.`;
  return alike.length && !alike.includes(typed) && confirm(question) ? alike[0] : typed;
}

async function create(said) {
  const [typed, query, url] = [form.story, form.query, form.feed].map((field) => field.value.trim());
  const story = await meantBy(typed);
  const [path, [file], approval] = [pathOf(story), form.file.files, form.approval.checked];
  if (query || approval || !(url || file)) {
    // A second try, after a feed or file has failed, finds the story made.
    const settings = { query: query || undefined, approval: approval || undefined };
    const { hint } = await (created.has(story) ? ask("PATCH", path, settings) : ask("POST", "stories", { story, ...settings }));
    if (hint) said.push(...advice(hint, path));
    else if (!(url || file)) location.assign(`${path}/edit`);
    created.add(story);
  }
  if (url) said.push(...receipt("From the feed", await ask("POST", `${path}/feeds`, { url })));
  form.feed.value = "";
  if (file) said.push(...receipt(`From ${file.name}`, await ask("POST", `${path}/articles`, file)));
  created.delete(story);
  form.reset();
  said.push(opener(path));
}

async function attempt(button, work) {
  button.disabled = true;
  outcome.replaceChildren(line("Working…"));
  const said = [];
  await work(said).catch((error) => {
    said.push(bad(`${said.length ? "The rest was not done" : "Not done"}: ${error.message}.`), ...remarks(error.answer ?? {}));
  });
  outcome.replaceChildren(...said);
  outcome.scrollIntoView({ block: "nearest" });
  button.disabled = false;
  refresh();
}

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(event.submitter, create);
});

document.querySelector("#sample")?.addEventListener("click", ({ target }) => attempt(target, async (said) => {
  const path = pathOf((await ask("POST", "sample")).story);
  location.assign(path);
  said.push(opener(path));
}));

document.querySelector("#filter").addEventListener("input", ({ target }) => {
  history.replaceState(null, "", target.value ? `?${new URLSearchParams({ name: target.value })}` : location.pathname);
  refresh();
});

onAsk(refresh);
