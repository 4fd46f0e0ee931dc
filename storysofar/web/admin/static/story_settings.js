// Changes a story's settings, adds to it, and erases or deletes, each after any question that is due.
import { request } from "../shared/requests.js";
import { onSubmit, watch } from "../shared/forms.js";
import { paragraph, receipt, warning } from "../shared/outcomes.js";

const { root, path, story } = document.querySelector("main").dataset;
const [settings, add, erase, destroy] = ["settings", "add", "erase", "destroy"].map((id) => document.getElementById(id));
const { changes, saved } = watch(settings);
const NOTHING_DONE = "Nothing was changed.";

document.querySelector("#zones").append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));

function isSure({ approval, query }) {
  if (approval === false && !confirm("Turn approval off? Everything that is waiting will be published.")) return false;
  return !query || confirm(settings.query.required
    ? "Change the query? Articles that only the old one matched will leave the story."
    : "Give the story a query? You can change it later, but not remove it.");
}

onSubmit(settings, async (messages) => {
  const changed = changes();
  if (!Object.keys(changed).length || !isSure(changed)) return messages.push(paragraph(NOTHING_DONE));
  const lengths = ["dates", "sentences"].filter((name) => changed[name] === "").map((name) => [name, "default"]);
  const answer = await request("PATCH", path, { ...changed, ...Object.fromEntries(lengths) });
  await saved(changed);
  document.querySelector("h1").textContent = answer.settings.title || settings.title.placeholder;
  messages.push(paragraph("Saved."));
  if (answer.hint) messages.push(warning(`In the query, ${answer.hint.message}.`));
});

onSubmit(add, async (messages) => {
  const [url, [file]] = [add.feed.value.trim(), add.file.files];
  if (!url && !file) throw new Error("give a feed’s URL, or choose a file");
  if (url) messages.push(...receipt("From the feed", await request("POST", `${path}/feeds`, { url })));
  add.feed.value = "";
  if (file) messages.push(...receipt(`From ${file.name}`, await request("POST", `${path}/articles`, file)));
  add.reset();
});

onSubmit(erase, async (messages) => {
  const article_id = erase.article.value.trim();
  if (!confirm(`Erase ${article_id} for good? The story will refuse it if it is sent again. Older exports still hold it.`)) return messages.push(paragraph(NOTHING_DONE));
  const { articles, stories, edits, copies } = await request("POST", `${path}/erase`, { article_id });
  erase.article.value = "";
  messages.push(paragraph(`Erased ${articles.join(", ")} from ${stories.join(", ") || "the wire"}.${edits ? ` Edits that went with it: ${edits}.` : ""}`));
  if (settings.approval.checked) messages.push(paragraph("Any line that would take its place waits for approval on the desk."));
  if (copies.length) messages.push(warning(`These articles repeat it, and stay unless you erase them too: ${copies.join(", ")}.`));
});

// Enter would choose between the two buttons for the administrator.
destroy.confirm.onkeydown = (event) => event.key !== "Enter";

onSubmit(destroy, async (messages, button) => {
  if (destroy.confirm.value.trim() !== story) throw new Error(`that is not the story’s name, which is “${story}”`);
  if (!confirm(`“${story}”: ${button.textContent.toLowerCase()} for good?`)) return messages.push(paragraph(NOTHING_DONE));
  if (button.value === "drop") {
    await request("POST", `${path}/drop-texts`, { confirm: story });
    return location.reload();
  }
  await request("DELETE", path);
  location.assign(root);
});
