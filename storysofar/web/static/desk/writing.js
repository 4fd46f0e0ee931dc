// The dialog in which an editor types. Every keystroke is kept in the browser until it is published
// or discarded, together with what the editor was looking at when they began.
import { element } from "../ask.js";
import { decide, explain, make, open, owner } from "./calls.js";

const KEY = `storysofar-drafts ${owner}`;
const dialog = document.querySelector("#writing");
const form = dialog.querySelector("form");
const save = form.querySelector("[value=save]");

const drafts = () => JSON.parse(localStorage.getItem(KEY)) ?? {};

function keep(name, draft) {
  localStorage.setItem(KEY, JSON.stringify({ ...drafts(), [name]: draft }));
  listDrafts();
}

function listDrafts() {
  const rows = Object.values(drafts()).filter((draft) => !dialog.open || draft.name !== dialog.dataset.name).map((draft) =>
    element("li", {},
      element("span", {}, element("b", {}, `Unsaved draft. ${draft.title}: `), draft.boxes.map((box) => box.text).join(" ")),
      element("button", { onclick: () => write(draft) }, "Continue")));
  document.querySelector("#drafts").replaceChildren(...rows);
}

function send({ edit, proposal, boxes }, force) {
  if (edit) return make({ ...edit, text: boxes[0].text, force });
  const changed = boxes.filter((box) => box.text !== box.was);
  return decide("approve", [proposal], { reword: Object.fromEntries(changed.map((box) => [box.was, box.text])), force });
}

// A job has a name, a title, its boxes, and the edit or the proposal that they are for.
export function write(job) {
  const kept = drafts()[job.name];
  // Words that were typed for an older proposal are shown, but not put in place of the new one's.
  const draft = kept && kept.proposal?.id === job.proposal?.id ? kept : job;
  const earlier = kept && `You began on an earlier proposal: “${kept.boxes.map((box) => box.text).join(" / ")}”`;
  let force = false;
  const boxes = draft.boxes.map((box) => {
    box.was ??= box.text;
    const area = element("textarea", { value: box.text, rows: box.rows ?? 5, maxLength: 5000, required: !draft.proposal });
    area.oninput = () => {
      box.text = area.value;
      keep(draft.name, draft.boxes.some((each) => each.text !== each.was) ? draft : undefined);
    };
    return element("label", {}, element("span", {}, box.label), area);
  });
  dialog.dataset.name = draft.name;
  dialog.querySelector("h2").textContent = draft.title;
  dialog.querySelector(".hint").textContent = draft === kept ? "This is your unsaved draft." : earlier ?? draft.hint ?? "";
  dialog.querySelector(".boxes").replaceChildren(...boxes);
  save.textContent = "Publish";
  explain(dialog, {});

  form.onsubmit = async (event) => {
    if (event.submitter.value === "discard") keep(draft.name, undefined);
    if (event.submitter !== save) return;
    event.preventDefault();
    save.disabled = true;
    const answer = await send(draft, force);
    save.disabled = false;
    if (!answer.problem) {
      keep(draft.name, undefined);
      return dialog.close();
    }
    force = answer.conflict;
    save.textContent = force ? "Publish mine anyway" : "Publish";
    const afresh = answer.skipped && "Close this, and reword the day’s proposal as it now stands. Your words will be shown there.";
    explain(dialog, answer, force ? "Your words are still above, and would keep the sources that you saw." : afresh);
  };
  open(dialog);
  listDrafts();
}

form.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) save.click();
};
dialog.addEventListener("close", listDrafts);
listDrafts();
