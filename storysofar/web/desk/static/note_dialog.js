// The dialog in which an editor mends or drops the note that says which day a line means.
import { element } from "../shared/requests.js";
import { makeEdit, openDialog, showProblem } from "./edit_requests.js";

const dialog = document.querySelector("#noting");
const form = dialog.querySelector("form");

// Resolves when the dialog closes.
export function mendNote(text, dates) {
  const boxes = [...new Map(dates.map((each) => [each.text, each.value]))].map(([name, defaultValue]) =>
    element("input", { type: "date", name, defaultValue }));
  dialog.querySelector("blockquote").textContent = text;
  dialog.querySelector(".fields").replaceChildren(...boxes.map((box) => element("label", {}, `“${box.name}” means`, box)));
  showProblem(dialog, {});
  form.onsubmit = async (event) => {
    if (event.submitter.value === "close") return;
    event.preventDefault();
    const changed = boxes.filter((box) => box.value !== box.defaultValue);
    const edits = event.submitter.value === "drop" ? [{}] : changed.map((box) => ({ words: box.name, day: box.value || null }));
    for (const edit of edits) {
      const answer = await makeEdit({ kind: "note", text, ...edit });
      if (answer.problem) return showProblem(dialog, answer);
    }
    dialog.close();
  };
  openDialog(dialog);
  return new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}
