import { Button, TextInput } from "@mantine/core";
import { type ReactElement, useState } from "react";
import { copyText } from "./clipboard";

/** A value to read, with the button that copies it. */
export function Copyable({ label, value }: { label: string; value: string }): ReactElement {
  const [copied, setCopied] = useState(false);
  return (
    <div className="side-by-side">
      <TextInput label={label} value={value} readOnly variant="filled" />
      <Button
        variant="default"
        aria-label={copied ? undefined : `Copy: ${label}`}
        onClick={() => setCopied(copyText(value))}
      >
        {copied ? "Copied" : "Copy"}
      </Button>
    </div>
  );
}
