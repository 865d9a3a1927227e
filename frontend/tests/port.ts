import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A loopback port for a program that cannot pick its own. */
export async function freePort(): Promise<number> {
  // A connection that this side closes first lingers for a minute. Until then the system
  // gives the port to nobody who asks for any port, yet a server that names it may listen.
  const server = createServer((socket) => socket.end()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(connect(port, "127.0.0.1").resume(), "close");
  await once(server.close(), "close");
  return port;
}
