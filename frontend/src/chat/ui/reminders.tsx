import { IconArrowRight, IconKey, IconX } from "@tabler/icons-react";
import { type ReactNode, useEffect, useState } from "react";
import { loadAccount, updateAccount } from "../state/account";
import { moveTo, readAddresses } from "../state/move";
import { IconButton, LinkButton } from "./buttons";
import { useAction, useSession, useWatch } from "./hooks";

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
        This browser may forget your key. <LinkButton onClick={onSave}>Save it</LinkButton>
      </span>
      <IconButton icon={IconX} label="Remind me later" onClick={later} />
    </div>
  );
}

/** Offers to move to the community's preferred address, if this is another. */
export function NewAddress(): ReactNode {
  const { me, relay, connection } = useSession();
  const { status } = useWatch(connection);
  const [origin, setOrigin] = useState("");
  const [dismissed, setDismissed] = useState("");
  const action = useAction();

  useEffect(() => {
    if (status !== "online") return;
    readAddresses(me).then(
      ({ move_to }) => setOrigin(move_to),
      () => {}, // The next connection asks again.
    );
  }, [me, status]);

  if (status !== "online" || !origin || origin === dismissed) return null;
  return (
    <section className="reminder" aria-label="New address">
      <IconArrowRight size={17} aria-hidden />
      <span>
        {action.problem || `${relay.name} is now at ${new URL(origin).host}.`}{" "}
        <LinkButton onClick={() => action.run(async () => moveTo(origin))}>Move there</LinkButton>{" "}
        with your key and drafts.
      </span>
      <IconButton icon={IconX} label="Not now" onClick={() => setDismissed(origin)} />
    </section>
  );
}
