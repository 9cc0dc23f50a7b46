/** The address of a GET. It is built from the origin, since fetch refuses an address that holds a password. */
export function address(path, parameters = {}) {
  const url = new URL(`api/${path}`, location.origin + location.pathname);
  url.search = query(parameters);
  return url;
}

export const query = parameters => new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));

export const get = (path, parameters) => call(address(path, parameters));

export const post = (path, body) => call(address(path), {
  method: 'POST',
  headers: { 'Content-Type': 'application/json', 'X-Tidings-Console': 'true' },
  body: JSON.stringify(body),
});

async function call(url, options) {
  const response = await fetch(url, { redirect: 'manual', ...options }).catch(() => {
    throw new Error('The server cannot be reached.');
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  if (answer?.error) throw new Error(answer.error);
  // A login page, or a redirect to one, is the container's answer to a session that has ended.
  throw new Error(response.status <= 403
    ? 'You are no longer signed in. Reload the page.'
    : `The server answered with status ${response.status}.`);
}
