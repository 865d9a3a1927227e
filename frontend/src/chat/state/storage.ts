/**
 * Named values in the browser's local storage, which all tabs share. Each has an entry of its own,
 * so that one tab's write never undoes another's.
 */
export class LocalStore<Value> {
  readonly #prefix: string;

  constructor(...path: string[]) {
    this.#prefix = `skep/${path.join("/")}/`;
  }

  /** The value of that name, if there is one. */
  get(name: string): Value | undefined {
    return JSON.parse(localStorage.getItem(this.#prefix + name) ?? "null") ?? undefined;
  }

  /** Stores a value. Throws if the browser has no room for it. */
  put(name: string, value: Value): void {
    localStorage.setItem(this.#prefix + name, JSON.stringify(value));
  }

  /** Forgets a value. */
  remove(name: string): void {
    localStorage.removeItem(this.#prefix + name);
  }

  /** The names of all values, in no order. */
  names(): string[] {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(this.#prefix))
      .map((key) => key.slice(this.#prefix.length));
  }

  /** All values with their names, in no order. */
  entries(): [string, Value][] {
    return this.names().flatMap((name) => {
      const value = this.get(name);
      return value === undefined ? [] : [[name, value]];
    });
  }

  /** All values, in no order. */
  values(): Value[] {
    return this.entries().map(([, value]) => value);
  }

  /** Calls back with its name when another tab changes a value. */
  onChange(listener: (name: string) => void): void {
    addEventListener("storage", ({ key }) => {
      if (key?.startsWith(this.#prefix)) listener(key.slice(this.#prefix.length));
    });
  }
}
