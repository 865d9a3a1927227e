import type { TextInputProps } from "@mantine/core";
import { Button, TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import type { ReactElement, ReactNode } from "react";
import { submitTo } from "../../shared/browser";
import { useAction } from "./hooks";

/** A column of fields that Enter submits. */
export function Form(props: { onSubmit(): void; children: ReactNode }): ReactElement {
  return (
    <form className="form" onSubmit={submitTo(props.onSubmit)}>
      {props.children}
    </form>
  );
}

/** What went wrong, if anything did. */
export function Problem({ children }: { children: string }): ReactNode {
  return (
    children && (
      <p className="problem" role="alert">
        {children}
      </p>
    )
  );
}

interface ActionFormProps {
  /** The button's words. */
  submit: string;
  disabled?: boolean;
  action(): Promise<unknown>;
  children: ReactNode;
}

/** A dialog's form, with its button and the reason why that last failed. */
export function ActionForm({ submit, disabled, action, children }: ActionFormProps): ReactElement {
  const { run, busy, problem } = useAction();
  return (
    <Form onSubmit={() => run(action)}>
      {children}
      <Problem>{problem}</Problem>
      <Button type="submit" loading={busy} disabled={disabled}>
        {submit}
      </Button>
    </Form>
  );
}

/** A dialog's field that narrows its list. */
export function FindField({ label, ...props }: TextInputProps & { label: string }): ReactElement {
  const icon = <IconSearch size={16} />;
  return (
    <TextInput
      aria-label={label}
      placeholder={label}
      leftSection={icon}
      data-autofocus
      {...props}
    />
  );
}
