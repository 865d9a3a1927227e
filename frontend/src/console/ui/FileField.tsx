import { FileInput, InputBase, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { ChosenFile } from "../api/generated";
import { useAction } from "../api/hooks";

/** A file of the operator's: a path in the window, and a file in a browser. */
export type Chosen = string | File;

interface Props {
  label: string;
  value: Chosen | null;
  onChange: (value: Chosen | null) => void;
  /** Has the window ask for the file. */
  ask: () => Promise<ChosenFile>;
  disabled?: boolean;
}

/** A field for a file that is to be read. */
export function FileField({ value, onChange, ask, ...field }: Props): ReactNode {
  const choose = useAction(async () => {
    const { path } = await ask();
    if (path) onChange(path);
  });
  if (!window.runtime) {
    return <FileInput {...field} required placeholder="Choose…" onChange={onChange} />;
  }
  return (
    <InputBase
      {...field}
      required
      component="button"
      type="button"
      pointer
      onClick={() => choose.mutate()}
    >
      <Text inherit span truncate display="block" c={value ? undefined : "dimmed"}>
        {value ? String(value).split(/[\\/]/).pop() : "Choose…"}
      </Text>
    </InputBase>
  );
}
