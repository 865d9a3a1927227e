import { useTimeout } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import { type ReactElement, type ReactNode, useEffect, useMemo, useState } from "react";
import { copyText } from "./clipboard";
import { IconButton } from "./Form";

// Longer code would hold up the page while it is coloured.
const longestColoured = 20_000;

/** A block of code that can be copied. It is coloured if it names its language. */
export function CodeBlock({ code, language }: { code: string; language?: string }): ReactElement {
  const coloured = useColours(code, language);
  const [copied, setCopied] = useState(false);
  const forget = useTimeout(() => setCopied(false), 2000);
  const copy = (): void => {
    setCopied(copyText(code.replace(/\n$/, "")));
    forget.start();
  };

  return (
    <div className="code-block">
      <pre dir="ltr">
        <code>{coloured ?? code}</code>
      </pre>
      <IconButton
        icon={copied ? IconCheck : IconCopy}
        label={copied ? "Copied" : "Copy code"}
        onClick={copy}
      />
    </div>
  );
}

function useColours(code: string, language?: string): ReactNode {
  const [colour, setColour] = useState<(code: string, language: string) => ReactNode>();
  const wanted = !!language && code.length <= longestColoured;
  useEffect(() => {
    if (!wanted) return;
    import("./colour").then(
      (loaded) => setColour(() => loaded.colour),
      () => {}, // Plain code reads well enough.
    );
  }, [wanted]);

  return useMemo(
    () => (wanted ? colour?.(code, language) : undefined),
    [wanted, colour, code, language],
  );
}
