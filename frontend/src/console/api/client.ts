/** The client of the control API. */

/** A refusal by the control API. Its message is written for the operator. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

// A browser's port ends with the process, so silence there says nothing about the relay.
const lostContact =
  "This tab has lost contact with Skep, which has stopped or restarted. For a fresh link, run: skep console";

/** A call whose body or reply is not JSON. In the window no body is a File: that crashes WebKitGTK. */
export async function exchange(
  method: string,
  path: string,
  body: string | File | undefined,
  moreHeaders: Record<string, string> = {},
  signal?: AbortSignal,
): Promise<Response> {
  const url = new URL(`/control/v1${path}`, location.href);
  const community = chosenCommunity();
  if (community) url.searchParams.set("community", community);
  const headers = new Headers({ "Content-Type": "application/json", ...moreHeaders });
  const bearer = sessionStorage.getItem("bearer");
  if (bearer) headers.set("Authorization", `Bearer ${bearer}`);

  const response = await fetch(url, { method, headers, body, signal }).catch(() => {
    throw new Error(window.runtime ? "Skep is not answering." : lostContact);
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

/** Resolves once calls can be made. */
export const signedIn: Promise<void> = signIn();

// A fresh link pasted into this tab changes only the fragment, which loads nothing.
window.addEventListener("hashchange", () => {
  if (location.hash.startsWith("#token=")) location.reload();
});

/** Makes a call that the relay has described, as a fix does. Others go through `api`. */
export async function call<Out>(method: string, path: string, body: unknown): Promise<Out> {
  await signedIn;
  return send<Out>(method, path, method === "GET" ? undefined : (body ?? {}));
}

/** An input may leave out any field but those in its path. */
export type Input<Fields, InPath extends keyof Fields = never> = Partial<Fields> &
  Pick<Fields, InPath>;

/** Calls one endpoint for the chosen community. */
export interface Endpoint<In, Out> {
  (input: In): Promise<Out>;
  /** What the call would do besides what it is for. It changes nothing. */
  consequences: (input: In) => Promise<string[]>;
  route: string;
}

/** A route names the fields that are not in the body, as in "/members/{key}?heir". */
export function endpoint<In, Out>(method: string, route: string): Endpoint<In, Out> {
  const [pattern = "", queryNames] = route.split("?");

  const request = <Reply>(prefix: string, input: In): Promise<Reply> => {
    if (typeof input !== "object") return call(method, prefix + pattern, input);

    const body = new Map(Object.entries(input ?? {}));
    const take = (name: string): string => {
      const value = String(body.get(name));
      body.delete(name);
      return encodeURIComponent(value);
    };

    const path = pattern.replace(/\{(\w+)\}/g, (_, name: string) => take(name));
    const given = queryNames?.split("&").filter((name) => (body.get(name) ?? null) !== null) ?? [];
    const query = given.map((name) => `${name}=${take(name)}`).join("&");
    return call(method, `${prefix}${path}?${query}`, Object.fromEntries(body));
  };

  return Object.assign((input: In) => request<Out>("", input), {
    consequences: (input: In) => request<string[]>("/consequences", input),
    route,
  });
}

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
