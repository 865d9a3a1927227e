import { Anchor, Stack } from "@mantine/core";
import { type ReactNode, useRef } from "react";
import type { DefinitionProblem } from "../api/generated";
import { Notice } from "../ui/states";
import classes from "./yaml.module.css";

interface Props {
  yaml: string;
  problems: DefinitionProblem[];
  onChange: (yaml: string) => void;
}

/** A text field with numbered lines that marks the faulty ones and lists their faults. */
export function YamlField({ yaml, problems, onChange }: Props): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const lines = yaml.split(/\r?\n/);
  const numbers = lines.map((_, index) => index + 1);
  const goTo = ({ line, column }: DefinitionProblem): void => {
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    field.current?.focus();
    field.current?.setSelectionRange(start + column - 1, start + (lines[line - 1]?.length ?? 0));
  };
  return (
    <Stack gap="xs">
      <div className={classes.editor}>
        <div className={classes.gutter} aria-hidden>
          {numbers.map((n) => (
            <div key={n} data-faulty={problems.some((p) => p.line === n) || undefined}>
              {n}
            </div>
          ))}
        </div>
        <textarea
          ref={field}
          aria-label="Definition in YAML"
          aria-invalid={problems.length > 0}
          value={yaml}
          rows={lines.length + 1}
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          onChange={(event) => onChange(event.currentTarget.value)}
        />
      </div>
      {problems.slice(0, 5).map((problem) => (
        <Notice key={JSON.stringify(problem)} tone="error">
          <Anchor component="button" inherit c="inherit" fw={600} onClick={() => goTo(problem)}>
            Line {problem.line}
          </Anchor>
          : {problem.message}
        </Notice>
      ))}
    </Stack>
  );
}
