// Filters the list of stories as one types, starts stories, and adds feeds to the wire.
import { request, element, pathOf } from "../shared/requests.js";
import { refresh } from "../shared/auto_refresh.js";
import { paragraph, receipt, runAndReport, warning } from "../shared/outcomes.js";
import { onSubmit } from "../shared/forms.js";
import "../shared/curl_commands.js";

const form = document.querySelector("#new-story");
const wire = document.querySelector("#wire");
const importing = document.querySelector("#import");
const created = new Set();

function queryHint({ message, mended }, path) {
  const mend = element("button", { type: "button" }, `Change it to: ${mended}`);
  mend.onclick = () => runAndReport(mend, async (messages) => {
    await request("PATCH", path, { query: mended });
    messages.push(paragraph(`The query is now: ${mended}`), storyLink(path));
  });
  return [warning(`In the query, ${message}.`), ...(mended ? [paragraph(mend)] : [])];
}

const storyLink = (path) => paragraph(element("a", { href: path }, "Open the story"));

// "first-story" is shown as "First story", so that is what people type.
async function intendedName(typed) {
  const plain = (name) => name.toLowerCase().replace(/[-_]/g, " ");
  const similar = (await request("GET", "stories")).map(({ story }) => story).filter((story) => plain(story) === plain(typed));
  const question = `There is a story named “${similar[0]}”. Do you mean that one? Cancel starts another.`;
  return similar.length && !similar.includes(typed) && confirm(question) ? similar[0] : typed;
}

async function create(messages) {
  const [typed, query, url] = [form.story, form.query, form.feed].map((field) => field.value.trim());
  const story = await intendedName(typed);
  const [path, [file], approval] = [pathOf(story), form.file.files, form.approval.checked];
  const exists = async () => (await request("GET", "stories")).some((each) => each.story === story);
  const existed = await exists();
  try {
    if (query || approval || !(url || file)) {
      // A second try, after a feed or file has failed, finds the story made.
      const settings = { query: query || undefined, approval: approval || undefined };
      const { hint } = await (created.has(story) ? request("PATCH", path, settings) : request("POST", "stories", { story, ...settings }));
      if (hint) messages.push(...queryHint(hint, path));
      else if (!(url || file)) location.assign(`${path}/edit`);
      created.add(story);
    }
    if (url) messages.push(...receipt("From the feed", await request("POST", `${path}/feeds`, { url })));
    form.feed.value = "";
    if (file) messages.push(...receipt(`From ${file.name}`, await request("POST", `${path}/articles`, file)));
  } catch (error) {
    const isMade = created.has(story) || (!existed && await exists().catch(() => false));
    if (isMade) messages.unshift(paragraph(`The story “${story}” was created. `, element("a", { href: `${path}/settings` }, "Open its settings")));
    throw error;
  }
  created.delete(story);
  form.reset();
  messages.push(storyLink(path));
}

async function importStory(messages) {
  const [[file], name] = [importing.file.files, importing.story.value.trim()];
  const { story } = await request("POST", `stories/import${name && `?${new URLSearchParams({ story: name })}`}`, file);
  importing.reset();
  messages.push(paragraph(`Imported as “${story}”. Any feeds that it has are paused until you resume them in its settings.`), storyLink(pathOf(story)));
}

async function addToWire(messages) {
  const [[file], url] = [wire.opml.files, wire.address.value.trim()];
  if (!file && !url) throw new Error("choose a file, or give an address");
  if (url) messages.push(...receipt("From the feed", await request("POST", "feeds", { url })));
  wire.address.value = "";
  if (file) {
    const polls = await request("POST", "feeds/opml", file);
    const failed = polls.filter(({ error }) => error);
    const articles = polls.reduce((sum, { accepted }) => sum + accepted, 0);
    messages.push(paragraph(`Feeds added: ${polls.length - failed.length} of ${polls.length}. New articles: ${articles}.`));
    messages.push(...failed.map(({ feed, error }) => warning(`Not added: ${feed}: ${error}.`)));
  }
  wire.reset();
  await refresh();
  if (document.querySelector("#suggested li")) messages.push(paragraph(element("a", { href: "#suggested" }, "See the suggested stories")));
}

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  runAndReport(event.submitter, create);
});

wire?.addEventListener("submit", (event) => {
  event.preventDefault();
  runAndReport(event.submitter, addToWire, document.querySelector("#wire-outcome"));
});

if (importing) onSubmit(importing, importStory);

document.querySelector("#sample")?.addEventListener("click", ({ target }) => runAndReport(target, async (messages) => {
  const path = pathOf((await request("POST", "sample")).story);
  location.assign(path);
  messages.push(storyLink(path));
}));

document.querySelector("#filter").addEventListener("input", ({ target }) => {
  history.replaceState(null, "", target.value ? `?${new URLSearchParams({ name: target.value })}` : location.pathname);
  refresh();
});
