import { ActionIcon } from "@mantine/core";
import type { Icon } from "@tabler/icons-react";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import { submitTo } from "../../shared/browser";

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

type IconButtonProps = { icon: Icon; label: string } & Omit<ComponentProps<"button">, "color">;

/** A quiet button that shows only an icon. */
export function IconButton({ icon: Glyph, label, ...props }: IconButtonProps): ReactElement {
  return (
    <ActionIcon variant="subtle" color="gray" size="lg" aria-label={label} title={label} {...props}>
      <Glyph size={19} stroke={1.8} aria-hidden />
    </ActionIcon>
  );
}
