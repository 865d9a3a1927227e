/** State that views can watch. A burst of changes is announced once. */
export class Observable {
  readonly #watchers = new Set<() => void>();
  #version = 0;
  #announcing = false;

  /** Calls back after changes, until the returned function is called. */
  readonly watch = (watcher: () => void): (() => void) => {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  };

  /** A number that differs after each change. */
  readonly version = (): number => this.#version;

  protected changed(): void {
    this.#version++;
    if (this.#announcing) return;
    this.#announcing = true;
    setTimeout(() => this.announce(), 10);
  }

  protected announce(): void {
    this.#announcing = false;
    for (const watcher of this.#watchers) watcher();
  }
}
