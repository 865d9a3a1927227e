import "./styles/index.css";
import { MantineProvider } from "@mantine/core";
import { createRoot } from "react-dom/client";
import { cssVariables, theme } from "../shared/theme";
import { App } from "./entry/App";
import { MoveIn } from "./entry/MoveIn";
import { followClicks } from "./offline/install";
import { moveFragment } from "./state/move";

followClicks();

createRoot(document.getElementById("root") as HTMLElement).render(
  <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
    {location.hash === moveFragment && opener ? <MoveIn /> : <App />}
  </MantineProvider>,
);
