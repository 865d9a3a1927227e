import { type Filter, fieldsOf, type NostrEvent, text } from "../nostr/events";
import { type RelayInfo, relayInfo, request } from "../nostr/http";
import { Kind } from "../nostr/kinds";
import { Observable } from "./observable";

/** The community's name and icon. */
export class Community extends Observable {
  info: RelayInfo;

  constructor(info: RelayInfo) {
    super();
    this.info = info;
  }

  /** The filter for the relay's word of a change, which it does not store. */
  get filter(): Filter {
    return { kinds: [Kind.appData], authors: [this.info.self], "#d": ["community"], limit: 0 };
  }

  /** Takes app data of any author. */
  add(event: NostrEvent): void {
    if (event.pubkey !== this.info.self) return;
    const { name, icon } = fieldsOf(event.content);
    this.#become({ ...this.info, icon: text(icon) || undefined }, text(name));
  }

  /** Asks the relay, for what changed while there was no socket. */
  async catchUp(): Promise<void> {
    const before = this.info;
    const [nip11, name] = await Promise.all([relayInfo(), readName()]);
    if (this.info === before) this.#become(nip11, name);
  }

  #become(info: RelayInfo, name: string): void {
    this.info = { ...info, name: name || this.info.name };
    this.changed();
  }
}

// The relay puts it in the chat's page: its NIP-11 document has only the name of the software.
async function readName(): Promise<string> {
  const page = await request(location.pathname, { cache: "no-store" });
  const title = /<title>.*?<\/title>/s.exec(await page.text())?.[0] ?? "";
  return new DOMParser().parseFromString(title, "text/html").title;
}
