import type { ReactElement } from "react";
import { signOut } from "../state/account";
import { LinkButton } from "../ui/buttons";

const warning =
  "This erases your key and your unsent messages from this browser. " +
  "Unless you have saved the key, you can’t come back as the same person without a rejoin link.";

/** The button that erases this browser's key, after a warning. */
export function SignOut({ label }: { label: string }): ReactElement {
  return (
    <LinkButton className="danger" onClick={() => confirm(warning) && signOut()}>
      {label}
    </LinkButton>
  );
}
