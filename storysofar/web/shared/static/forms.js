// Forms that change settings. Only what was changed is sent, so as not to undo someone else's change.
import { runAndReport } from "./outcomes.js";

const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value.trim());

// Returns `changes()`, which gives the changed fields by name, and `saved(changes)`, which then
// shows what is stored, in every field that has not been changed again.
export function watch(form) {
  const fields = [...form.elements].filter((field) => field.name && field.type !== "file");
  const before = Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
  form.addEventListener("input", () => form.querySelector(".outcome").replaceChildren());
  const isChanged = (field) => valueOf(field) !== before[field.name];
  return {
    changes: () => Object.fromEntries(fields.filter(isChanged).map((field) => [field.name, valueOf(field)])),
    async saved(changes) {
      Object.assign(before, changes);
      const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
      for (const field of fields.filter((each) => !isChanged(each))) {
        const { value, checked, required } = page.getElementById(form.id)?.elements[field.name] ?? field;
        before[field.name] = valueOf(Object.assign(field, { value, checked, required }));
      }
    },
  };
}

// `work` is given the list of messages to show in the form, and the button that was pressed.
export function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    runAndReport(event.submitter, (messages) => work(messages, event.submitter), form.querySelector(".outcome"));
  });
}
