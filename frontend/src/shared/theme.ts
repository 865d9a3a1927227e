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
  headings: { fontWeight: "650" },
  // biome-ignore format: a palette reads best as a row
  colors: {
    honey: ["#fff8e6", "#fdeec6", "#fbe09c", "#f8cf6b", "#f5c044", "#f0b022", "#e0a012", "#a86f05", "#875703", "#664102"],
    gray: ["#faf8f4", "#f3f0e9", "#ebe6dc", "#e0dacd", "#cfc8b8", "#a59d8c", "#6b6456", "#524c40", "#39342b", "#241f17"],
    dark: ["#ece7dd", "#cfc8ba", "#aaa294", "#7d766a", "#453f37", "#37322b", "#2b2722", "#211e1a", "#1a1815", "#12110f"],
  },
});

/** Replaces those of Mantine's colours that miss WCAG AA contrast on Skep's surfaces. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mantine-color-anchor": "var(--mantine-color-honey-8)",
    "--mantine-color-placeholder": "#777061",
    "--mantine-color-error": "#b42318",
    "--mantine-color-red-filled": "#c22f22",
    "--mantine-color-red-filled-hover": "#a8261b",
    "--mantine-color-red-text": "#b42318",
    "--mantine-color-red-light-color": "#9c1e14",
    "--mantine-color-green-light-color": "#1b5e2b",
    "--mantine-color-honey-text": "var(--mantine-color-honey-8)",
    "--mantine-color-honey-outline": "var(--mantine-color-honey-8)",
    "--mantine-color-honey-light-color": "var(--mantine-color-honey-9)",
  },
  dark: {
    "--mantine-color-placeholder": "#9a9285",
    "--mantine-color-error": "#ff9a8f",
    "--mantine-color-red-filled": "#c22f22",
    "--mantine-color-red-filled-hover": "#a8261b",
    "--mantine-color-red-text": "#ff9a8f",
    "--mantine-color-honey-light": "#3d3118",
    "--mantine-color-honey-light-hover": "#4a3b1b",
    "--mantine-color-honey-light-color": "var(--mantine-color-honey-2)",
  },
});
