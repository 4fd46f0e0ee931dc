// The dialog in which an editor types. Every keystroke is kept in the browser until it is published
// or discarded, together with what the editor was looking at when they began.
import { element } from "../shared/requests.js";
import { decide, showProblem, makeEdit, openDialog, draftOwner } from "./edit_requests.js";

const KEY = `storysofar-drafts ${draftOwner}`;
const dialog = document.querySelector("#writing");
const form = dialog.querySelector("form");
const save = form.querySelector("[value=save]");

const drafts = () => JSON.parse(localStorage.getItem(KEY)) ?? {};

function storeDraft(name, draft) {
  localStorage.setItem(KEY, JSON.stringify({ ...drafts(), [name]: draft }));
  listDrafts();
}

function listDrafts() {
  const rows = Object.values(drafts()).filter((draft) => !dialog.open || draft.name !== dialog.dataset.name).map((draft) =>
    element("li", {},
      element("span", {}, element("b", {}, `Unsaved draft. ${draft.title}: `), draft.boxes.map((box) => box.text).join(" ")),
      element("button", { onclick: () => openWriteDialog(draft) }, "Continue")));
  document.querySelector("#drafts").replaceChildren(...rows);
}

function send({ edit, proposal, boxes }, force) {
  if (edit) return makeEdit({ ...edit, text: boxes[0].text, force });
  const changed = boxes.filter((box) => box.text !== box.was);
  return decide("approve", [proposal], { reword: Object.fromEntries(changed.map((box) => [box.was, box.text])), force });
}

// `job` has a name for its draft, a title, the text boxes, and the edit or proposal that they are for.
export function openWriteDialog(job) {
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
      storeDraft(draft.name, draft.boxes.some((each) => each.text !== each.was) ? draft : undefined);
    };
    return element("label", {}, element("span", {}, box.label), area);
  });
  dialog.dataset.name = draft.name;
  dialog.querySelector("h2").textContent = draft.title;
  dialog.querySelector(".hint").textContent = draft === kept ? "This is your unsaved draft." : earlier ?? draft.hint ?? "";
  dialog.querySelector(".boxes").replaceChildren(...boxes);
  save.textContent = "Publish";
  showProblem(dialog, {});

  form.onsubmit = async (event) => {
    if (event.submitter.value === "discard") storeDraft(draft.name, undefined);
    if (event.submitter !== save) return;
    event.preventDefault();
    save.disabled = true;
    const answer = await send(draft, force);
    save.disabled = false;
    if (!answer.problem) {
      storeDraft(draft.name, undefined);
      return dialog.close();
    }
    force = answer.conflict;
    save.textContent = force ? "Publish mine anyway" : "Publish";
    const afresh = answer.skipped && "Close this, and reword the day’s proposal as it now stands. Your words will be shown there.";
    showProblem(dialog, answer, force ? "Your words are still above, and would keep the sources that you saw." : afresh);
  };
  openDialog(dialog);
  listDrafts();
}

form.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) save.click();
};
dialog.addEventListener("close", listDrafts);
listDrafts();
