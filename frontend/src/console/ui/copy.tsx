import { ActionIcon, Button, Input, Menu, Stack, Tooltip } from "@mantine/core";
import { useTimeout } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { copyText } from "../desktop";
import { closeDialog } from "./dialogs";
import { Notice } from "./states";
import classes from "./ui.module.css";

interface Props {
  /** What the value is, such as "Invite link". */
  label: string;
  value: string;
}

function copy(value: string, done: () => void): void {
  copyText(value).then(done, () =>
    notifications.show({ color: "red", message: "Could not copy." }),
  );
}

/** A menu item that copies a value. Its label is a noun, such as "Public key". */
export function CopyItem({ label, value }: Props): ReactNode {
  return (
    <Menu.Item
      onClick={() => copy(value, () => notifications.show({ message: `${label} copied.` }))}
    >
      Copy {label.toLowerCase()}
    </Menu.Item>
  );
}

/** A small button that copies a value and says that it did. */
export function CopyButton({ label, value }: Props): ReactNode {
  const [copied, setCopied] = useState(false);
  const forget = useTimeout(() => setCopied(false), 2000);
  const confirmCopy = (): void => {
    setCopied(true);
    forget.start();
  };
  return (
    <Tooltip label={copied ? "Copied" : "Copy"} opened={copied || undefined}>
      <ActionIcon
        variant="default"
        aria-label={`Copy ${label.toLowerCase()}`}
        onClick={() => copy(value, confirmCopy)}
      >
        {copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
      </ActionIcon>
    </Tooltip>
  );
}

/** A value in full, on one line or several, with a copy button. Tests find it by its label. */
export function CopyField({ label, value, hint }: Props & { hint?: ReactNode }): ReactNode {
  return (
    <Input.Wrapper label={label} labelElement="div" description={hint}>
      <div className={classes.copyField}>
        <output aria-label={label} aria-live="off">
          {value}
        </output>
        <CopyButton label={label} value={value} />
      </div>
    </Input.Wrapper>
  );
}

/** The end of a dialog that made a secret: the values, a warning that this is their one showing. */
export function SecretPanel({ what, children }: { what: string; children: ReactNode }): ReactNode {
  return (
    // The form that had the focus is gone, so the panel takes it.
    <Stack tabIndex={-1} ref={takeFocus}>
      <Notice>Copy {what} now. It will not be shown again.</Notice>
      {children}
      <Button ml="auto" onClick={closeDialog}>
        Done
      </Button>
    </Stack>
  );
}

function takeFocus(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
}
