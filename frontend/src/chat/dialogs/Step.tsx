import { Button } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import { LinkButton, PlainButton } from "../ui/buttons";
import { Form, Problem } from "../ui/Form";
import { useAction } from "../ui/hooks";

/** One of the pages that a dialog shows in turn. Each needs a key of its own. */
export function Step({ name, children }: { name: string; children: ReactNode }): ReactElement {
  return (
    <section ref={takeLostFocus} className="form step" aria-label={name} tabIndex={-1}>
      {children}
    </section>
  );
}

// The button that led here is gone, and the keyboard would start again from the top of the page.
function takeLostFocus(step: HTMLElement | null): void {
  if (document.activeElement === document.body) step?.focus();
}

/** The link from a step to the one before it. */
export function BackLink({ onClick }: { onClick(): void }): ReactElement {
  return (
    <LinkButton className="start" onClick={onClick}>
      Back
    </LinkButton>
  );
}

/** The link at the end of a step that removes or ends something. */
export function DangerLink(props: { onClick(): void; children: string }): ReactElement {
  return <LinkButton className="danger start" {...props} />;
}

/** Something that cannot be undone, and is asked about first. */
export interface Question {
  title: string;
  consequence: string;
  /** The word on the button that does it. */
  verb: string;
  run(): Promise<unknown>;
}

interface AskProps {
  question: Question;
  /** It was done, or called off. */
  onClose(): void;
  /** Further fields. */
  children?: ReactNode;
}

/** The step that asks a question. */
export function Ask({ question, onClose, children }: AskProps): ReactElement {
  const action = useAction();
  return (
    <Step name={question.title}>
      <Form onSubmit={() => action.run(() => question.run().then(onClose))}>
        <h3>{question.title}</h3>
        <p>{question.consequence}</p>
        {children}
        <Problem>{action.problem}</Problem>
        <div className="buttons">
          <PlainButton onClick={onClose}>Cancel</PlainButton>
          <Button type="submit" color="red" loading={action.busy}>
            {question.verb}
          </Button>
        </div>
      </Form>
    </Step>
  );
}
