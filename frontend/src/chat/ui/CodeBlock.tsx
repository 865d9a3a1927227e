import { IconCopy } from "@tabler/icons-react";
import { type ReactElement, type ReactNode, useEffect, useMemo, useState } from "react";
import { CopyButton } from "./buttons";

// Longer code would hold up the page while it is coloured.
const longestColoured = 20_000;

/** A block of code that can be copied. It is coloured if it names its language. */
export function CodeBlock({ code, language }: { code: string; language?: string }): ReactElement {
  const coloured = useColours(code, language);

  return (
    <div className="code-block">
      <pre dir="ltr">
        <code>{coloured ?? code}</code>
      </pre>
      <CopyButton icon={IconCopy} label="Copy code" text={code.replace(/\n$/, "")} />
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
