import { Button, Code, List, Stack } from "@mantine/core";
import { IconCircleCheck, IconStethoscope } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, type Finding } from "../api/generated";
import { useGet } from "../api/hooks";
import { Page, Panel } from "../ui/Page";
import { Failure, Loaded, Notice } from "../ui/states";
import { FixButton } from "./FixButton";

const tones = { fault: "error", warning: "warning", note: "info", ok: "fine" } as const;

function Findings({ of }: { of: Finding[] }): ReactNode {
  return of.map(({ severity, text, fix }) => (
    <Notice key={text + fix?.path} tone={tones[severity]} action={fix && <FixButton fix={fix} />}>
      {text} {fix && !fix.method && !fix.screen && <Code>{fix.command}</Code>}
    </Notice>
  ));
}

/** What the operator should know before anything else. */
export function Attention(): ReactNode {
  const { data, error } = useGet(api.listAttention);
  return data ? <Findings of={data} /> : <Failure error={error} />;
}

/** Every check, as `skep doctor` prints them. Some are slow, so they are not polled. */
export function Doctor(): ReactNode {
  const query = useQuery({
    queryKey: ["/doctor"],
    queryFn: () => api.runDoctor(),
    refetchOnWindowFocus: false,
  });
  const again = (
    <Button
      variant="default"
      leftSection={<IconStethoscope size={16} />}
      loading={query.isFetching}
      onClick={() => query.refetch()}
    >
      Check again
    </Button>
  );
  return (
    <Page title="Doctor" lead="What is wrong, and what to know before going live." actions={again}>
      <Loaded query={query}>
        {(findings) => (
          <Stack gap="xs">
            <Findings of={findings.filter(({ severity }) => severity !== "ok")} />
            <InOrder of={findings.filter(({ severity }) => severity === "ok")} />
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}

/** The good answers, kept quiet so that the others stand out. */
function InOrder({ of }: { of: Finding[] }): ReactNode {
  const tick = <IconCircleCheck size={18} color="var(--mantine-color-green-7)" display="block" />;
  return (
    of.length > 0 && (
      <Panel title="In order">
        <List size="sm" spacing="xs" center icon={tick}>
          {of.map(({ text }) => (
            <List.Item key={text}>{text}</List.Item>
          ))}
        </List>
      </Panel>
    )
  );
}
