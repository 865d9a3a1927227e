import { createTheme } from "@mantine/core";

const line = { borderColor: "var(--skep-line)" };

/** The console's default props for Mantine's components, so that screens need not repeat them. */
export const defaults = createTheme({
  components: {
    Badge: {
      defaultProps: { variant: "light", color: "gray", tt: "none", fw: 600, miw: "max-content" },
    },
    Card: {
      defaultProps: { withBorder: true, radius: "lg", padding: "md" },
      styles: { root: line },
    },
    Divider: { defaultProps: { color: "var(--skep-line)" } },
    InputWrapper: { styles: { description: { lineHeight: 1.4 }, error: { lineHeight: 1.4 } } },
    Menu: {
      defaultProps: {
        position: "bottom-end",
        shadow: "md",
        withInitialFocusPlaceholder: false,
        // Beside its button, it stays inside the landmark that a screen reader is in.
        withinPortal: false,
        floatingStrategy: "fixed",
      },
    },
    Modal: {
      defaultProps: {
        centered: true,
        radius: "lg",
        padding: "lg",
        yOffset: 16, // not a size name, which would leave a tall dialog unable to scroll
        // A stray click must not cost typed text or a secret that is shown once.
        closeOnClickOutside: false,
        closeButtonProps: { "aria-label": "Close" },
      },
      styles: { title: { fontWeight: 650, fontSize: "var(--mantine-font-size-lg)", minWidth: 0 } },
    },
    Notification: { defaultProps: { closeButtonProps: { "aria-label": "Dismiss" } } },
    NumberInput: {
      defaultProps: { allowDecimal: false, allowNegative: false, hideControls: true },
    },
    Switch: { defaultProps: { withThumbIndicator: false } },
  },
});
