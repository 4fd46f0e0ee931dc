// Makes a token, and shows its secret this once.
import { request, element } from "../shared/requests.js";
import { onSubmit } from "../shared/forms.js";
import { paragraph } from "../shared/outcomes.js";

const form = document.querySelector("#new-token");

onSubmit(form, async (messages) => {
  const { name, token } = await request("POST", "tokens", { name: form.owner.value.trim(), role: form.elements.role.value });
  form.reset();
  const signIn = new URL("sign-in", location).href;
  messages.push(paragraph(`Give this to ${name}, who can sign in with it at ${signIn}. It is not shown again.`), element("pre", { id: "secret", className: "command" }, token));
});
