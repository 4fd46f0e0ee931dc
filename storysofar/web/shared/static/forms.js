// Forms that change settings. Only what was changed is sent, so as not to undo someone else's change.
import { runAndReport } from "./outcomes.js";

const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value.trim());

// Returns `changes()`, which gives the changed fields by name, and `saved(changes)`.
export function watch(form) {
  const fields = [...form.elements].filter((field) => field.name && field.type !== "file");
  const before = Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
  form.addEventListener("input", () => form.querySelector(".outcome").replaceChildren());
  return {
    changes: () => Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]).filter(([name, value]) => value !== before[name])),
    saved: (changes) => Object.assign(before, changes),
  };
}

// `work` is given the list of messages to show in the form, and the button that was pressed.
export function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    runAndReport(event.submitter, (messages) => work(messages, event.submitter), form.querySelector(".outcome"));
  });
}
