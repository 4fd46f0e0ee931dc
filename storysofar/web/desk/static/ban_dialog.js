// A ban covers only a sentence and its copies, so this dialog offers to ban the rest of its thread.
import { element } from "../shared/requests.js";
import { storyRequest, showProblem, makeEdit, openDialog, showingFailure, showMessage } from "./edit_requests.js";
import { creditOf } from "./pick_dialog.js";

const dialog = document.querySelector("#banning");
const [form, list] = [dialog.querySelector("form"), dialog.querySelector("ol")];
const boxes = () => [...list.querySelectorAll("input")];

export async function ban(text) {
  if ((await showingFailure(makeEdit({ kind: "ban-sentence", text }))).problem) return;
  const rest = await storyRequest("POST", "/thread", { text });
  if (rest.problem) showMessage(`Banned, but its thread could not be listed: ${rest.problem}.`);
  if (!rest.length) return;
  list.replaceChildren(...rest.map((quote) =>
    element("li", {}, element("label", { className: "prose" },
      element("input", { type: "checkbox", value: quote.text }),
      element("span", {}, `${quote.text} `, creditOf(quote))))));
  dialog.querySelector("blockquote").textContent = text;
  showProblem(dialog, {});
  openDialog(dialog);
}

form.all.onclick = () => boxes().forEach((box) => { box.checked = true; });

form.onsubmit = async (event) => {
  if (event.submitter.value !== "ban") return;
  event.preventDefault();
  form.inert = true;
  let answer = {};
  for (const box of boxes().filter((each) => each.checked)) {
    answer = await makeEdit({ kind: "ban-sentence", text: box.value });
    if (answer.problem) break;
    box.closest("li").remove();
  }
  form.inert = false;
  if (answer.problem) showProblem(dialog, answer);
  else dialog.close();
};
