// Adds the destinations of alerts, and sends tests to them.
import { request, element } from "../shared/requests.js";
import { paragraph, runAndReport } from "../shared/outcomes.js";

const form = document.querySelector("#new-destination");
const localZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

function showDailyFields() {
  for (const label of form.querySelectorAll("[data-daily]")) label.hidden = form.digest.value !== "daily";
}

async function add(messages) {
  const { to, name, story, when, digest, at, timezone } = Object.fromEntries(new FormData(form));
  const schedule = digest === "daily" ? { digest, at, timezone } : digest ? { digest, timezone: localZone } : {};
  const { secret } = await request("POST", "alerts", { story: story || null, to, name, when, ...schedule });
  messages.push(paragraph("Added. It gets what happens from now on, and you can send it a test."));
  if (secret) messages.push(paragraph("Its messages are signed with this secret, which is not shown again: ", element("code", { id: "secret" }, secret)));
  document.querySelector("#outcome").replaceChildren();
  form.reset();
  showDailyFields();
}

form.timezone.defaultValue = localZone;
form.digest.onchange = showDailyFields;
form.addEventListener("submit", (event) => {
  event.preventDefault();
  runAndReport(event.submitter, add, document.querySelector("#added"));
});

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.test) return;
  runAndReport(target, async (messages) => {
    await request("POST", `alerts/${target.dataset.test}/test`);
    messages.push(paragraph("The test was delivered."));
  });
});
