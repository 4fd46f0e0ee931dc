// Fills in the page's curl commands with the site's address, which behind a proxy only the browser
// knows, and with a token, if one is typed.

const root = new URL("../..", import.meta.url).href.replaceAll("'", "%27");
const token = document.querySelector("#command-token");
const commands = new Map([...document.querySelectorAll("pre.command")].map((pre) => [pre, pre.textContent]));

function complete() {
  const typed = token?.value.trim().replace(/["$`\\]/g, "\\$&").replaceAll("!", `"'!'"`);
  for (const [pre, command] of commands) {
    const here = command.replace(pre.dataset.root, () => root);
    pre.textContent = typed ? here.replace("$STORYSOFAR_TOKEN", () => typed) : here;
  }
}

token?.addEventListener("input", complete);
complete();
