// The store of `bayes-course mark`: every change goes to the server, at the page's own address.

async function ask(request, seconds = 300) {
  const xsrf = document.cookie.match(/(?:^|; )_xsrf=([^;]*)/)?.[1] ?? ""; // a hub asks for it
  let response, reply;
  try {
    response = await fetch(location.pathname + location.search, {
      method: "POST",
      headers: { "X-XSRFToken": xsrf },
      body: JSON.stringify(request),
      signal: AbortSignal.timeout(1000 * seconds),
    });
    reply = await response.json();
  } catch {
    throw new Error("The server does not answer. Is “bayes-course mark” still running?");
  }
  if (response.ok) return reply;
  throw Object.assign(new Error(reply.error), { isFinal: response.status === 409 });
}

const store = {
  load: () => ask({ do: "load" }),
  show: (alias) => ask({ do: "show", alias }),
  mark: (unit, entry) => ask({ do: "mark", target: unit.target, was: unit.saved, entry }, 20),
  item: (change) => ask({ do: "item", ...change }),
  status: () => "✓ Saved",
};
