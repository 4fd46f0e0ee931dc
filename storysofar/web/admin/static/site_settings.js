// Changes the site's name, address and look.
import { request } from "../shared/requests.js";
import { onSubmit, watch } from "../shared/forms.js";
import { paragraph } from "../shared/outcomes.js";

const MAX_LOGO = 512 * 1024;
const form = document.querySelector("#site");
const { changes, saved } = watch(form);

async function base64Of(file) {
  if (file.size > MAX_LOGO) throw new Error("the logo is over 512 KiB");
  return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

for (const picker of form.querySelectorAll("[type=color]")) {
  picker.oninput = () => { form[picker.dataset.for].value = picker.value; };
}

onSubmit(form, async (messages) => {
  const [changed, [file]] = [changes(), form.logo.files];
  await request("PATCH", `${document.querySelector("main").dataset.root}site`, { ...changed, logo: file && await base64Of(file) });
  await saved(changed);
  form.logo.value = "";
  messages.push(paragraph("Saved."));
});
