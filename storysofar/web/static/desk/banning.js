// A ban reaches only a sentence's copies, so this dialog offers the rest of its thread too.
import { element } from "../ask.js";
import { call, explain, make, open, reported, tell } from "./calls.js";
import { creditOf } from "./picking.js";

const dialog = document.querySelector("#banning");
const [form, list] = [dialog.querySelector("form"), dialog.querySelector("ol")];
const boxes = () => [...list.querySelectorAll("input")];

export async function ban(text) {
  if ((await reported(make({ kind: "ban-sentence", text }))).problem) return;
  const rest = await call("POST", "/thread", { text });
  if (rest.problem) tell(`Banned, but its thread could not be listed: ${rest.problem}.`);
  if (!rest.length) return;
  list.replaceChildren(...rest.map((quote) =>
    element("li", {}, element("label", { className: "prose" },
      element("input", { type: "checkbox", value: quote.text }),
      element("span", {}, `${quote.text} `, creditOf(quote))))));
  dialog.querySelector("blockquote").textContent = text;
  explain(dialog, {});
  open(dialog);
}

form.all.onclick = () => boxes().forEach((box) => { box.checked = true; });

form.onsubmit = async (event) => {
  if (event.submitter.value !== "ban") return;
  event.preventDefault();
  form.inert = true;
  let answer = {};
  for (const box of boxes().filter((each) => each.checked)) {
    answer = await make({ kind: "ban-sentence", text: box.value });
    if (answer.problem) break;
    box.closest("li").remove();
  }
  form.inert = false;
  if (answer.problem) explain(dialog, answer);
  else dialog.close();
};
