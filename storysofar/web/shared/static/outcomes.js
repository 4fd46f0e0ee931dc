// Does what a staff page's form asks for, and says beside it how that went.
import { element } from "./requests.js";
import { refresh } from "./auto_refresh.js";

const MAX_LISTED = 5;
export const paragraph = (...parts) => element("p", {}, ...parts);
export const warning = (text) => element("p", { className: "bad" }, text);

function warnings({ rejections = [], rejected = 0, no_sentence: unquotable = {} }) {
  const more = rejected - Math.min(rejections.length, MAX_LISTED);
  return [
    ...rejections.slice(0, MAX_LISTED).map(({ origin, reason }) => warning(`Skipped ${origin.replace(/^body:/, "line ").replace(/^body(, )?/, "") || "the file"}: ${reason}.`)),
    ...(more ? [warning(`Skipped ${more} more.`)] : []),
    ...Object.entries(unquotable).slice(0, MAX_LISTED).map(([id, why]) => warning(`Article ${id} gives no sentence, because ${why}.`)),
  ];
}

export function receipt(from, answer) {
  const counts = ["accepted", "updated", "retracted", "duplicates", "rejected"].filter((name) => answer[name]);
  return [paragraph(`${from}: ${counts.map((name) => `${answer[name]} ${name}`).join(", ") || "no articles yet"}.`), ...warnings(answer)];
}

export async function runAndReport(button, work, outcome = document.querySelector("#outcome")) {
  button.disabled = true;
  outcome.replaceChildren(paragraph("Working…"));
  const messages = [];
  await work(messages).catch((error) => {
    messages.push(warning(`${messages.length ? "The rest was not done" : "Not done"}: ${error.message}.`), ...warnings(error.answer ?? {}));
  });
  outcome.replaceChildren(...messages);
  outcome.scrollIntoView({ block: "nearest" });
  button.disabled = false;
  refresh();
}
