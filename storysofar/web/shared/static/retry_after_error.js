// Runs on an error page, and reloads it once the page that was asked for is available.

const RETRY_MS = 3000;

async function retry() {
  const response = await fetch(location, { cache: "no-store" }).catch(() => null);
  if (response && response.status !== 404 && response.status < 500) location.reload();
  else setTimeout(retry, RETRY_MS);
}

setTimeout(retry, RETRY_MS);
