import { useEffect, useEffectEvent } from "react";
import { flushSync } from "react-dom";

// While any dialog is open, the browser's history has one more entry, with this state.
const marker = "dialog";

/** How to close each open dialog, the uppermost last. */
const closers: (() => void)[] = [];
/** Whether the entry was there when it was last looked for. */
let entered = false;
/** Whether a step back that the chat itself took is under way. */
let leaving = false;

/** Has the browser's Back close a dialog, and not the place under it. */
export function useBackCloses(onClose: () => void): void {
  const close = useEffectEvent(onClose);
  useEffect(() => {
    const closer = (): void => close();
    closers.push(closer);
    setTimeout(syncHistory);
    return () => {
      closers.splice(closers.indexOf(closer), 1);
      setTimeout(syncHistory);
    };
  }, []);
}

/** Whether the history's present entry is a dialog's, which the next place should replace. */
export function atDialogEntry(): boolean {
  return history.state === marker;
}

// Adds or removes the entry. It waits a turn, since one dialog may be giving way to another.
function syncHistory(): void {
  if (leaving) return;
  entered = closers.length > 0;
  if (entered === atDialogEntry()) return;

  if (entered) {
    history.pushState(marker, "");
  } else {
    leaving = true;
    history.back();
  }
}

addEventListener("popstate", () => {
  if (entered && !atDialogEntry()) flushSync(() => closers.at(-1)?.());
  entered = false;
  leaving = false;
  setTimeout(syncHistory);
});
