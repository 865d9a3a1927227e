import { useTimeout } from "@mantine/hooks";
import { IconCheck, IconLink } from "@tabler/icons-react";
import { type ReactElement, useState } from "react";
import type { NostrEvent } from "../nostr/events";
import { pagePath } from "../offline/caches";
import { copyText } from "./clipboard";
import { IconButton } from "./Form";
import { linkTo, routeTo } from "./route";

/** The button that copies the link to a message. */
export function LinkTool({ event }: { event: NostrEvent }): ReactElement {
  const [copied, setCopied] = useState(false);
  const forget = useTimeout(() => setCopied(false), 2000);
  const copy = (): void => {
    setCopied(copyText(location.origin + pagePath + linkTo(routeTo(event))));
    forget.start();
  };

  return (
    <IconButton
      icon={copied ? IconCheck : IconLink}
      label={copied ? "Copied" : "Copy link"}
      onClick={copy}
    />
  );
}
