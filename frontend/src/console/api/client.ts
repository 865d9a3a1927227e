/** The client of the control API. */

/** A refusal by the control API. Its message is written for the operator. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** A call whose body or reply is not JSON. In the window no body is a File: that crashes WebKitGTK. */
export async function exchange(
  method: string,
  path: string,
  body: string | File,
  moreHeaders: Record<string, string> = {},
): Promise<Response> {
  const url = new URL(`/control/v1${path}`, location.href);
  const community = chosenCommunity();
  if (community) url.searchParams.set("community", community);
  const headers = new Headers({ "Content-Type": "application/json", ...moreHeaders });
  const bearer = sessionStorage.getItem("bearer");
  if (bearer) headers.set("Authorization", `Bearer ${bearer}`);

  const response = await fetch(url, { method, headers, body }).catch(() => {
    throw new Error("Skep is not answering. Check that it is still running.");
  });
  if (!response.ok) throw new ApiError(response.status, (await response.json()).error);
  return response;
}

async function send<T>(method: string, path: string, body?: unknown): Promise<T> {
  return (await exchange(method, path, JSON.stringify(body))).json();
}

/** Trades the one-time token of a `skep console` link for a bearer token. The window needs none. */
async function signIn(): Promise<void> {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  history.replaceState(null, "", location.pathname);
  // A spent link is no error while this tab is signed in; if it is not, the next call says so.
  const session = await send<{ bearer: string }>("POST", "/session", { token }).catch(() => null);
  if (!session) return;
  sessionStorage.setItem("bearer", session.bearer);
  forgetCommunity();
}

const signedIn = signIn();

// A fresh link pasted into this tab changes only the fragment, which loads nothing.
window.addEventListener("hashchange", () => {
  if (location.hash.startsWith("#token=")) location.reload();
});

function caller(method: string) {
  return <T = unknown>(path: string, body?: unknown): Promise<T> =>
    signedIn.then(() => send<T>(method, path, body));
}

/** Calls the control API for the chosen community. A refusal rejects with an ApiError. */
export const api = {
  get: caller("GET"),
  post: caller("POST"),
  put: caller("PUT"),
  patch: caller("PATCH"),
  delete: caller("DELETE"),
};

/** The id of the community that calls are about, or null for the first one. */
export function chosenCommunity(): string | null {
  return sessionStorage.getItem("community");
}

/** Goes back to the first community, when the chosen one may be no more. */
export function forgetCommunity(): void {
  sessionStorage.removeItem("community");
}

/** Starts the console afresh on another community, so that nothing of the last one lingers. */
export function chooseCommunity(id: string): void {
  sessionStorage.setItem("community", id);
  location.reload();
}
