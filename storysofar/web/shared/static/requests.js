// Requests to the server from the list of stories and the search and operations pages.

// Returns the JSON answer, or throws an error that gives the cause.
export async function request(method, path, body) {
  const sent = body === undefined || body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(path, { method, body: sent }).catch(() => null);
  const answer = (await response?.json().catch(() => null)) ?? {};
  if (response?.ok) return answer;
  const cause = response?.status === 401 ? "you are signed out; reload the page to sign in" : answer.detail;
  throw Object.assign(new Error(cause ?? "the server is out of reach"), { answer });
}

// A story's path. The server checks names too, but a browser would misread these in a URL.
export function pathOf(story) {
  if (["", ".", ".."].includes(story) || story.includes("/")) {
    throw new Error(`a story’s name cannot be empty, “.” or “..”, or have a “/” in it`);
  }
  return `stories/${encodeURIComponent(story)}`;
}

export const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};
