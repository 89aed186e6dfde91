// Talks to the server, and keeps its token. Addresses are relative, so that a proxy may add a prefix.
const patienceMs = 20_000;
const tokenKey = "run-task token";
let token = "";

class Refusal extends Error {
  // The status is 0 where no answer came.
  constructor(status, message, { evidence, hint } = {}) {
    super(message);
    Object.assign(this, { status, evidence, hint });
  }
}

// Where a browser forbids storage, the token lasts until the page is loaded again.
function keepToken(given) {
  token = /^[!-~]+$/.test(given) ? given : "";
  try {
    sessionStorage.setItem(tokenKey, token);
  } catch {}
}

function recallToken() {
  try {
    token = sessionStorage.getItem(tokenKey) ?? "";
  } catch {}
}

// request returns the status, the headers and the whole body, so that a server lost halfway is one case with the rest.
async function request(path, { body, headers } = {}) {
  let response, content;
  try {
    response = await fetch(path, {
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      headers: { Authorization: `Bearer ${token}`, ...(body && { "Content-Type": "application/json" }), ...headers },
      signal: AbortSignal.timeout(patienceMs),
    });
    content = await response.blob();
  } catch {
    throw new Refusal(0, "the server does not answer", { hint: body && "it may have got this all the same, so look before you try again" });
  }
  if (response.status >= 400) throw new Refusal(response.status, causeOf(response, await content.text()));
  return { status: response.status, headers: response.headers, content };
}

function causeOf(response, text) {
  try {
    const { error } = JSON.parse(text);
    return error.message ?? error;
  } catch {
    return response.headers.get("Content-Type")?.startsWith("text/plain") && text.trim() || `the server answers with status ${response.status}`;
  }
}

async function ask(path, options) {
  const { content } = await request(path, options);
  return JSON.parse(await content.text());
}

async function callTool(name, input) {
  const { result, error } = await ask("mcp", {
    body: { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } },
    headers: { Accept: "application/json, text/event-stream" },
  });
  const failure = error ?? result.structuredContent.error;
  if (!failure) return result.structuredContent;
  throw new Refusal(200, failure.message ?? failure, { evidence: failure.evidence, hint: result?._meta?.["run-task/hint"] });
}
