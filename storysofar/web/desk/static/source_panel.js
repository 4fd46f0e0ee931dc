// The panel beside the desk that shows the stored article behind a line, and the rest of its thread.
import { element } from "../shared/requests.js";
import { storyRequest } from "./edit_requests.js";
import { creditOf } from "./pick_dialog.js";

const panel = document.querySelector("#source");
const body = panel.querySelector("div");
let wanted, drawn, opener;

function marked(text, sentence) {
  const at = sentence ? text.indexOf(sentence) : -1;
  return at < 0 ? [text] : [text.slice(0, at), element("mark", {}, sentence), text.slice(at + sentence.length)];
}

function reportOf(quote) {
  const read = element("button", { className: "quiet" }, "Read its source");
  Object.assign(read.dataset, { do: "source", article: quote.article_id, text: quote.text });
  return element("li", { className: "prose" }, `${quote.text} `, creditOf(quote), " ", read);
}

function parts({ problem, article, sentence, thread }) {
  if (problem) return [element("p", { className: "bad" }, `It cannot be shown: ${problem}.`)];
  const link = /^https?:/i.test(article.url) && element("a", { href: article.url, target: "_blank", rel: "noreferrer" }, "Open the original");
  return [
    article.title && element("h3", {}, ...marked(article.title, sentence)),
    link && element("p", { className: "facts" }, link),
    !sentence && element("p", { className: "facts" }, "The line is not in the article word for word."),
    element("p", { className: "prose article" }, ...marked(article.text, sentence)),
    element("h3", {}, thread.length ? "Other reports on the same question" : "No other report is on the same question"),
    element("ol", {}, ...thread.map(reportOf)),
  ].filter(Boolean);
}

async function load() {
  const asked = wanted;
  const answer = await storyRequest("POST", "/source", asked);
  if (asked !== wanted || drawn === JSON.stringify([asked, answer])) return;
  drawn = JSON.stringify([asked, answer]);
  body.replaceChildren(...parts(answer));
  panel.querySelector("#source-credit").replaceChildren(answer.problem ? "" : creditOf(answer.article));
  const mark = body.querySelector("mark");
  panel.scrollTop = mark ? mark.offsetTop - panel.clientHeight / 2 : 0;
}

export function showSource(button) {
  const { article, text } = button.dataset;
  const erase = panel.querySelector("#erase");
  if (erase) erase.href = `${erase.dataset.base}?${new URLSearchParams({ article })}#erase`;
  if (!panel.contains(button)) opener = button;
  [wanted, drawn] = [{ article_id: article, text }];
  body.replaceChildren("Loading…");
  panel.querySelector("#source-credit").replaceChildren();
  panel.hidden = false;
  opener.scrollIntoView({ block: "nearest" });
  return load();
}

export function closeSource() {
  if (panel.contains(document.activeElement)) opener.focus();
  [panel.hidden, wanted] = [true];
  body.replaceChildren();
}

// It follows the proposal that the keyboard is on, and any correction or retraction.
document.addEventListener("focusin", ({ target }) => {
  const button = wanted && target.matches(".proposals > li:focus-visible") && target.querySelector(":scope > .sides > :last-child [data-do=source]");
  if (button) showSource(button);
});
document.addEventListener("refreshed", () => wanted && load());
document.addEventListener("keydown", ({ key }) => key === "Escape" && wanted && !document.querySelector("dialog[open]") && closeSource());
