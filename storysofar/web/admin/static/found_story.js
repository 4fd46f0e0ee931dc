// Sends an editor's decision on a story that was found, and goes to where it can be seen.
import { request, pathOf } from "../shared/requests.js";

const { root, story } = document.querySelector("main").dataset;
const outcome = document.querySelector("#outcome");
const foundPath = (name) => `found/${encodeURIComponent(name)}`;
const toFound = (answer) => foundPath(answer.story);
const named = (form) => form.get("name").trim();
const ticked = (form) => form.getAll("articles");

// For each button: the body that it sends, the page that follows, and any question to ask first.
const DECISIONS = {
  follow: [(form) => ({ name: named(form) }), (answer) => pathOf(answer.story)],
  rename: [(form) => ({ name: named(form) }), toFound],
  dismiss: [() => undefined, () => "found"],
  merge: [(form) => ({ into: form.get("into") }), toFound, "Merge it? If the other story is public, these articles will be published."],
  split: [(form) => ({ articles: ticked(form), name: named(form) || null }), toFound],
  remove: [(form) => ({ articles: ticked(form) }), () => (isAllTicked() ? "found" : foundPath(story)), "Remove the ticked articles from this story for good?"],
};

const isAllTicked = () => !document.querySelector("#articles [type=checkbox]:not(:checked)");

document.querySelector("main").addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = event.submitter;
  const [bodyOf, nextPath, question] = DECISIONS[button.value];
  const body = bodyOf(new FormData(event.target));
  if (question && body.articles?.length !== 0 && !confirm(question)) return;
  button.disabled = true;
  try {
    const answer = await request("POST", `${root}${foundPath(story)}/${button.value}`, body);
    location.assign(root + nextPath(answer));
  } catch (error) {
    outcome.textContent = `Not done: ${error.message}.`;
    outcome.scrollIntoView({ block: "center" });
  }
  button.disabled = false;
});
