import { type RelayInfo, relayInfo, request } from "../nostr/http";
import { Observable } from "./observable";

/** The community's name and icon. No event tells of a change, so they are asked for now and then. */
export class Community extends Observable {
  info: RelayInfo;

  constructor(info: RelayInfo) {
    super();
    this.info = info;
  }

  /** Asks the relay again. */
  async refresh(): Promise<void> {
    const [nip11, name] = await Promise.all([relayInfo(), readName()]);
    const info = { ...nip11, name: name || this.info.name };
    if (JSON.stringify(info) === JSON.stringify(this.info)) return;

    this.info = info;
    this.changed();
  }
}

// The relay puts it in the chat's page: its NIP-11 document has only the name of the software.
async function readName(): Promise<string> {
  const page = await request(location.pathname, { cache: "no-store" });
  const title = /<title>.*?<\/title>/s.exec(await page.text())?.[0] ?? "";
  return new DOMParser().parseFromString(title, "text/html").title;
}
