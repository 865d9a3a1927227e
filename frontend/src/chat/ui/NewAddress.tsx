import { IconArrowRight, IconX } from "@tabler/icons-react";
import { type ReactNode, useEffect, useState } from "react";
import { moveTo, readAddresses } from "../state/move";
import { IconButton } from "./Form";
import { useAction, useSession, useWatch } from "./hooks";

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
        <button
          type="button"
          className="link"
          onClick={() => action.run(async () => moveTo(origin))}
        >
          Move there
        </button>{" "}
        with your key and drafts.
      </span>
      <IconButton icon={IconX} label="Not now" onClick={() => setDismissed(origin)} />
    </section>
  );
}
