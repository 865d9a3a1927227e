import "./styles/index.css";
import { MantineProvider } from "@mantine/core";
import { createRoot } from "react-dom/client";
import { cssVariables, theme } from "../shared/theme";
import { App } from "./entry/App";

createRoot(document.getElementById("root") as HTMLElement).render(
  <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
    <App />
  </MantineProvider>,
);
