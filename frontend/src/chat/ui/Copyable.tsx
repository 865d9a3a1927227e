import { TextInput } from "@mantine/core";
import { type ReactElement, useState } from "react";
import { PlainButton } from "./buttons";
import { copyText } from "./clipboard";

/** A value to read, with the button that copies it. */
export function Copyable({ label, value }: { label: string; value: string }): ReactElement {
  const [copied, setCopied] = useState(false);
  return (
    <div className="side-by-side">
      <TextInput label={label} value={value} readOnly variant="filled" />
      <PlainButton
        aria-label={copied ? undefined : `Copy: ${label}`}
        onClick={() => setCopied(copyText(value))}
      >
        {copied ? "Copied" : "Copy"}
      </PlainButton>
    </div>
  );
}
