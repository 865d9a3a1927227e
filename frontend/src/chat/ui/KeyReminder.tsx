import { IconKey, IconX } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { loadAccount, updateAccount } from "../state/account";
import { IconButton } from "./Form";

// Safari drops a site's storage after seven days without a visit, so this is well within that.
const snooze = 2 * 24 * 3600_000;

/** Asks, until the key exists somewhere else too, to save it. */
export function KeyReminder({ onSave }: { onSave(): void }): ReactNode {
  const [remindAt, setRemindAt] = useState(() => loadAccount()?.remindAt ?? 0);
  if (Date.now() < remindAt || loadAccount()?.saved) return null;

  const later = (): void => {
    const at = Date.now() + snooze;
    updateAccount({ remindAt: at });
    setRemindAt(at);
  };
  return (
    <div className="reminder">
      <IconKey size={17} aria-hidden />
      <span>
        This browser may forget your key.{" "}
        <button type="button" className="link" onClick={onSave}>
          Save it
        </button>
      </span>
      <IconButton icon={IconX} label="Remind me later" onClick={later} />
    </div>
  );
}
