// What each of the desk's buttons does.
import { refresh } from "../reader/live_page.js";
import { ban } from "./ban_dialog.js";
import { configure, makeEdit, draftOwner, showingFailure, undo } from "./edit_requests.js";
import { pick } from "./pick_dialog.js";
import { itemsIn, proposalOf, proposalsOf, submitVerdict } from "./approval_queue.js";
import { mendNote } from "./note_dialog.js";
import { closeSource, showSource } from "./source_panel.js";
import { openWriteDialog } from "./write_dialog.js";

const SESSION_MS = 5000;
// A button that a refresh moves under the pointer is disabled this long, to prevent a wrong click.
const MOVED_BUTTON_MS = 600;

const itemOf = (button) => button.closest("[data-proposal]");
const unshown = (button) => (button.closest(".queue").querySelector("[id^=more-] a") ? " The list is longer than is shown, and the rest will go on waiting." : "");
const dayName = (day) => new Date(day).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
const entryOf = (element) => JSON.parse(element.closest("[data-entry]").dataset.entry);

function writeEntry(kind, seen) {
  const text = seen.sentences.map((quote) => quote.text).join(" ");
  const edit = { kind, day: seen.date, seen };
  const hint = seen.headline && "Your text replaces the whole entry, headline included. To keep the headline, use “Edit line”.";
  openWriteDialog({ name: seen.date, hint, title: `Entry for ${dayName(seen.date)}`, boxes: [{ label: "Text", text, rows: 7 }], edit });
}

const actions = {
  edit: ({ dataset: { kind, day, text } }) => showingFailure(makeEdit({ kind, day, text })),
  ban: ({ dataset }) => ban(dataset.text),
  undo: ({ dataset: { id, question } }) => (!question || confirm(question)) && showingFailure(undo(id)),
  reword: (button) => writeEntry("reword", entryOf(button)),
  "reword-line"(button) {
    const { text } = button.dataset;
    const edit = { kind: "reword-line", replaces: text, seen: button.closest("[data-entry]") && entryOf(button) };
    openWriteDialog({ name: text, title: "Reword a line", hint: "It changes wherever it appears, and keeps its source.", boxes: [{ label: "Text", text }], edit });
  },
  rewrite: ({ dataset: { day, text } }) =>
    openWriteDialog({ name: day, title: `Entry for ${dayName(day)}`, hint: "It is published as your own words, with no source.", boxes: [{ label: "Text", text, rows: 7 }], edit: { kind: "write", day } }),
  pick(button) {
    const seen = itemOf(button) ? proposalOf(itemOf(button)).proposed : entryOf(button);
    return pick(seen, button.dataset.text, `Other sentences for ${dayName(seen.date)}`);
  },
  approve: (button) => submitVerdict("approve", [itemOf(button)]),
  reject: (button) => submitVerdict("reject", [itemOf(button)]),
  "approve-first": (button) => submitVerdict("approve", [itemOf(button)], [proposalOf(itemOf(button))]),
  source: showSource,
  "close-source": closeSource,
  note: ({ dataset: { text, dates } }) => mendNote(text, JSON.parse(dates)),
  "approve-all"(button) {
    const items = itemsIn(button.closest(".queue"));
    const proposals = items.flatMap(proposalsOf);
    const down = proposals.filter(({ proposed }) => !proposed).length;
    return confirm(`Approve all ${proposals.length}?${down ? ` Of them, ${down} would take down what is live.` : ""}${unshown(button)}`) && submitVerdict("approve", items);
  },
  "reject-all"(button) {
    const items = itemsIn(button.closest(".queue"));
    return confirm(`Reject all ${items.flatMap(proposalsOf).length}?${unshown(button)}`) && submitVerdict("reject", items);
  },
  "reword-proposal"(button) {
    const proposal = proposalOf(itemOf(button));
    const { headline, sentences } = proposal.proposed;
    const boxes = sentences.map(({ text }, n) => ({ label: sentences.length > 1 ? `Sentence ${n + 1}` : "Text", text, rows: 4 }));
    if (headline) boxes.unshift({ label: "Headline", text: headline.text, rows: 2 });
    openWriteDialog({ name: proposal.kind === "entry" ? `proposal ${proposal.date}` : proposal.id, title: `Reword and approve: ${dayName(proposal.date)}`, hint: "Each line keeps its source. Empty a box to reject that line.", boxes, proposal });
  },
  switch({ dataset }) {
    const approval = JSON.parse(dataset.approval);
    const sure = approval || confirm("Everything that is waiting will be published. What was rejected stays down. Turn approval off?");
    return sure && showingFailure(configure({ approval }));
  },
  llm: ({ dataset }) => showingFailure(configure({ llm: JSON.parse(dataset.llm) })),
};

// The second half of a double click would repeat the first, or land on what has taken its place.
const busy = new Set();
document.addEventListener("click", async ({ target, detail }) => {
  const button = target.closest("button[data-do]");
  if (!button || detail > 1 || busy.has(button)) return;
  busy.add(button);
  await actions[button.dataset.do](button);
  busy.delete(button);
});

let pointer, under;
const underPointer = () => pointer && document.elementFromPoint(...pointer)?.closest("button[data-do]");
document.addEventListener("pointermove", (event) => { pointer = [event.clientX, event.clientY]; });
document.addEventListener("refreshing", () => { under = underPointer(); });
document.addEventListener("refreshed", () => {
  const button = underPointer();
  if (!button || button === under) return;
  button.disabled = true;
  setTimeout(() => { button.disabled = false; }, MOVED_BUTTON_MS);
});

const post = document.querySelector("#post-form");
const POST_KEY = `storysofar-post ${draftOwner}`;
const DETAILS_KEY = `storysofar-post-details ${draftOwner}`;
post.text.value = localStorage.getItem(POST_KEY) ?? "";
[post.at.value, post.pin.checked] = JSON.parse(localStorage.getItem(DETAILS_KEY)) ?? ["", false];
post.oninput = () => {
  localStorage.setItem(POST_KEY, post.text.value);
  localStorage.setItem(DETAILS_KEY, JSON.stringify([post.at.value, post.pin.checked]));
};
post.onsubmit = async (event) => {
  event.preventDefault();
  const [button, text] = [event.submitter, post.text.value];
  button.disabled = true;
  const { problem } = await showingFailure(makeEdit({ kind: "post", text, at: post.at.value, pin: post.pin.checked }));
  button.disabled = false;
  if (problem || post.text.value !== text) return;
  post.reset();
  [POST_KEY, DETAILS_KEY].forEach((key) => localStorage.removeItem(key));
};

document.querySelector("#day-form").onsubmit = (event) => {
  event.preventDefault();
  const day = event.target.day.value;
  const shown = document.getElementById(`day-${day}`);
  const isHidden = document.querySelector(`#edits [data-hides="${day}"]`);
  if (isHidden && !confirm(`${dayName(day)} is hidden. This will bring it back, with its log of reports. Go on?`)) return;
  if (event.submitter.value === "pin") showingFailure(makeEdit({ kind: "pin", day }));
  else if (shown) writeEntry("reword", entryOf(shown));
  else writeEntry("write", { date: day, sentences: [] });
};

// The stream of events is public and outlives a sign-out or a revocation, so the session is polled.
document.querySelector("#signed-out a").onclick = (event) => { event.preventDefault(); location.reload(); };
setInterval(async () => {
  const response = await fetch(new URL("../../session", import.meta.url)).catch(() => null);
  if (response?.status === 401) refresh({ force: true });
}, SESSION_MS);
