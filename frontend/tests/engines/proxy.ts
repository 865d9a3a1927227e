import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";

/**
 * Starts a proxy that leads one host, such as apiary.test:3000, to that port on this computer, and
 * refuses every other. It returns its own port.
 */
export async function startProxy(host: string, signal: AbortSignal): Promise<number> {
  const ignore = () => undefined; // A browser drops connections as it likes.

  const server = createServer((browser) => {
    browser.on("error", ignore);
    browser.once("data", (head) => {
      if (!head.includes(`\r\nHost: ${host}\r\n`))
        return browser.end("HTTP/1.1 403 Forbidden\r\n\r\n");

      const relay = connect(Number(host.split(":")[1]), "127.0.0.1");
      if (String(head).startsWith("CONNECT ")) browser.write("HTTP/1.1 200 OK\r\n\r\n");
      else relay.write(head);
      pipeline(browser, relay, browser, ignore);
    });
  });

  await once(server.listen({ host: "127.0.0.1", port: 0, signal }), "listening");
  return server.address().port;
}
