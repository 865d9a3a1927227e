import { type CSSVariablesResolver, createTheme } from "@mantine/core";

/** Skep's look: warm neutrals, honey accents and the system's own fonts. */
export const theme = createTheme({
  primaryColor: "honey",
  primaryShade: 5,
  autoContrast: true,
  black: "#241f17",
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  fontFamily: "system-ui, -apple-system, 'Segoe UI', Roboto, 'Noto Sans', sans-serif",
  // Mantine's own list names Courier New, for which WebKitGTK finds a faint stand-in.
  fontFamilyMonospace: "Menlo, Consolas, 'DejaVu Sans Mono', monospace",
  headings: { fontWeight: "650" },
  // biome-ignore format: a palette reads best in rows
  colors: {
    honey: [
      "#fff8e6", "#fdeec6", "#fbe09c", "#f8cf6b", "#f5c044",
      "#f0b022", "#e0a012", "#a86f05", "#875703", "#664102",
    ],
    red: [
      "#fef2f0", "#fde3df", "#fbc6bf", "#ffaca2", "#ff9a8f",
      "#c22f22", "#b42318", "#a02016", "#911c13", "#7f1a12",
    ],
    gray: [
      "#faf8f4", "#f3f0e9", "#ebe6dc", "#e0dacd", "#cfc8b8",
      "#a59d8c", "#6b6456", "#524c40", "#39342b", "#241f17",
    ],
    dark: [
      "#ece7dd", "#cfc8ba", "#aaa294", "#7d766a", "#554e43",
      "#37322b", "#2b2722", "#211e1a", "#1a1815", "#12110f",
    ],
  },
});

/** Replaces those of Mantine's colours that miss WCAG AA contrast on Skep's surfaces. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mantine-color-anchor": "var(--mantine-color-honey-8)",
    "--mantine-color-placeholder": "#777061",
    "--mantine-color-green-light-color": "#1b5e2b",
    "--mantine-color-honey-text": "var(--mantine-color-honey-8)",
    "--mantine-color-honey-outline": "var(--mantine-color-honey-8)",
    "--mantine-color-honey-light-color": "var(--mantine-color-honey-9)",
  },
  dark: {
    "--mantine-color-placeholder": "#9a9285",
    "--mantine-color-error": "var(--mantine-color-red-4)",
    "--mantine-color-gray-light": "var(--mantine-color-dark-5)",
    "--mantine-color-gray-light-hover": "var(--mantine-color-dark-4)",
    "--mantine-color-honey-light": "#3d3118",
    "--mantine-color-honey-light-hover": "#4a3b1b",
    "--mantine-color-honey-light-color": "var(--mantine-color-honey-2)",
  },
});
