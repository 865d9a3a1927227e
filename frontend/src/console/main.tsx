import "@mantine/core/styles.css";
import "@mantine/notifications/styles.css";
import "./console.css";
import { MantineProvider, mergeThemeOverrides } from "@mantine/core";
import { ModalsProvider } from "@mantine/modals";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { cssVariables, theme } from "../shared/theme";
import { App } from "./App";
import { followChanges } from "./api/changes";
import { queryClient } from "./api/hooks";
import { openLinksOutside } from "./desktop";
import { QuitQuestion } from "./frame/QuitQuestion";
import { Boundary } from "./ui/Boundary";
import { dropStrayClick } from "./ui/clicks";
import { defaults } from "./ui/defaults";

document.addEventListener("click", openLinksOutside);
document.addEventListener("click", dropStrayClick, { capture: true });
followChanges();

createRoot(document.getElementById("root") as HTMLElement).render(
  <MantineProvider
    theme={mergeThemeOverrides(theme, defaults)}
    cssVariablesResolver={cssVariables}
    defaultColorScheme="auto"
  >
    <QueryClientProvider client={queryClient}>
      <Boundary>
        <ModalsProvider>
          <App />
        </ModalsProvider>
      </Boundary>
      <QuitQuestion />
      <Notifications />
    </QueryClientProvider>
  </MantineProvider>,
);
