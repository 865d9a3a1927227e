import { ActionIcon, Button } from "@mantine/core";
import { useTimeout } from "@mantine/hooks";
import { type Icon, IconCheck } from "@tabler/icons-react";
import { type ComponentProps, type ReactElement, useState } from "react";
import { copyText } from "./clipboard";

type Props = ComponentProps<"button">;

/** A button that is not the main one of its view. */
export const PlainButton = Button.withProps({ variant: "default" });

/** A button that looks like a link. */
export function LinkButton({ className = "", ...props }: Props): ReactElement {
  return <button type="button" className={`link ${className}`} {...props} />;
}

/** One line of a list to choose from. */
export function Choice({ className = "", ...props }: Props): ReactElement {
  return <button type="button" className={`choice ${className}`} {...props} />;
}

/** A Choice in a listbox that a text field steers, so that the focus stays in that field. */
export function ListOption(props: Props): ReactElement {
  return <Choice role="option" tabIndex={-1} {...props} />;
}

type IconButtonProps = { icon: Icon; label: string } & Omit<Props, "color">;

/** A quiet button that shows only an icon. */
export function IconButton({ icon: Glyph, label, ...props }: IconButtonProps): ReactElement {
  return (
    <ActionIcon variant="subtle" color="gray" size="lg" aria-label={label} title={label} {...props}>
      <Glyph size={19} stroke={1.8} aria-hidden />
    </ActionIcon>
  );
}

/** An IconButton that copies a text, and for a moment says that it did. */
export function CopyButton(props: { icon: Icon; label: string; text: string }): ReactElement {
  const [copied, setCopied] = useState(false);
  const forget = useTimeout(() => setCopied(false), 2000);
  const copy = (): void => {
    setCopied(copyText(props.text));
    forget.start();
  };

  const { icon, label } = copied ? { icon: IconCheck, label: "Copied" } : props;
  return <IconButton icon={icon} label={label} onClick={copy} />;
}
