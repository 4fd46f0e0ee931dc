// On an error page that stands in for another: goes back to that once it can be had.

const RETRY_MS = 3000;

async function retry() {
  const response = await fetch(location, { cache: "no-store" }).catch(() => null);
  if (response && response.status !== 404 && response.status < 500) location.reload();
  else setTimeout(retry, RETRY_MS);
}

setTimeout(retry, RETRY_MS);
