// The dialog that lists a day's other sentences. One click on a sentence publishes it.
import { element } from "../shared/requests.js";
import { storyRequest, showProblem, makeEdit, openDialog } from "./edit_requests.js";
import { mendNote } from "./note_dialog.js";

const dialog = document.querySelector("#picking");
const list = dialog.querySelector("ol");

// A report's time is given as its outlet gave it, whatever the browser's zone.
function timeOf({ published }) {
  const day = new Date(published.slice(0, 10)).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" });
  const time = published.slice(11, 16);
  return time && time !== "00:00" ? `${day}, ${time}` : day;
}

export const creditOf = (quote) => element("span", { className: "credit" }, [quote.source, timeOf(quote)].filter(Boolean).join(", "));

export async function pick(seen, replaces, title) {
  let force = false;
  const choose = async ({ text, article_id }) => {
    list.inert = true;
    const answer = await makeEdit({ kind: "pick", day: seen.date, text, article_id, replaces, seen, force });
    list.inert = false;
    if (!answer.problem) return dialog.close();
    force = answer.conflict;
    showProblem(dialog, answer, force && "Choose again to publish your sentence all the same.");
  };
  const choices = await storyRequest("GET", `/days/${seen.date}/choices`);
  const shown = replaces ? seen.sentences.map((quote) => quote.text) : [];
  const others = choices.problem ? [] : choices.filter((quote) => !shown.includes(quote.text));
  list.replaceChildren(...others.map((quote) =>
    element("li", {}, element("button", { className: "prose", onclick: (event) => event.detail > 1 || choose(quote) },
      `${quote.text} `, element("span", { className: "meant" }, quote.note), " ", creditOf(quote)),
    quote.note && element("button", { className: "quiet", onclick: () => mendNote(quote.text, quote.dates).then(() => pick(seen, replaces, title)) }, "Mend the date note"))));
  dialog.querySelector("h2").textContent = title;
  const losesHeadline = seen.headline && (!replaces || replaces === seen.sentences[0].text);
  const headline = losesHeadline ? ` The headline, “${seen.headline.text}”, belongs to the old sentence and may go with it.` : "";
  dialog.querySelector(".hint").textContent = others.length ? `The one you choose is published ${replaces ? `in place of “${replaces}”` : "as the day’s entry."}${headline}` : "The day’s reports have no other sentence.";
  showProblem(dialog, choices);
  openDialog(dialog);
}

list.onkeydown = (event) => {
  const step = { ArrowDown: "next", j: "next", ArrowUp: "previous", k: "previous" }[event.key];
  if (!step) return;
  event.preventDefault();
  event.target.closest("li")[`${step}ElementSibling`]?.firstChild.focus();
};
