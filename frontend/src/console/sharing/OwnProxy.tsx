import { Button, Code, Group, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { submitTo } from "../../shared/browser";
import { api, type Setting } from "../api/generated";
import { useStatus } from "../api/status";
import { useRoute } from "../route";
import { saveSetting, useSettings } from "../settings/setting";
import { confirm } from "../ui/dialogs";
import { Panel } from "../ui/Page";
import { Failure, Loaded, Notice } from "../ui/states";

/** Adds a public URL, and tests that it leads back to this relay. */
export function OwnProxy(): ReactNode {
  return (
    <Panel
      title="A proxy or tunnel of your own"
      lead="In place of Anywhere on the Overview. Whoever ends TLS can read the traffic."
    >
      <Text size="sm">
        Point a tunnel or proxy at <Code>{useStatus().listen[0]}</Code> on this computer, then give
        its address here. The manual’s page on sharing has recipes for Cloudflare Tunnel, Caddy and
        nginx.
      </Text>
      <Loaded query={useSettings()}>
        {(settings) => {
          const setting = settings.find(({ name }) => name === "public-url");
          return setting && <PublicUrl setting={setting} />;
        }}
      </Loaded>
    </Panel>
  );
}

function PublicUrl({ setting: { name, value, pinned_by } }: { setting: Setting }): ReactNode {
  const saved = String(value ?? "");
  const [typed, setTyped] = useState<string | null>(null);
  const [, part] = useRoute();
  const test = useMutation({
    mutationFn: async () => {
      if (typed !== null) await saveSetting(name, typed);
      return api.testAddress({});
    },
  });
  const remove = (): void =>
    confirm({
      title: "Remove the public URL?",
      body: `Apps and invite links that use ${saved} stop working.`,
      submit: "Remove URL",
      danger: true,
      action: async () => {
        await saveSetting(name, null);
        setTyped(null);
        test.reset();
      },
    });
  return (
    <>
      <form onSubmit={submitTo(test.mutate)}>
        <Group gap="xs" align="flex-end" wrap="nowrap">
          <TextInput
            flex={1}
            label="Public URL"
            description={
              pinned_by ? `Pinned by ${pinned_by}` : "New links use it once it is saved."
            }
            placeholder="https://chat.example.org"
            required
            withAsterisk={false}
            spellCheck={false}
            autoFocus={part === "anywhere"}
            readOnly={pinned_by !== ""}
            value={typed ?? saved}
            onChange={(event) => {
              setTyped(event.currentTarget.value);
              test.reset();
            }}
          />
          <Button type="submit" loading={test.isPending}>
            {saved && (typed ?? saved) === saved ? "Test" : "Save and test"}
          </Button>
          {saved && !pinned_by && (
            <Button variant="default" onClick={remove}>
              Remove
            </Button>
          )}
        </Group>
      </form>
      {test.error && <Failure error={new Error(`That did not work: ${test.error.message}`)} />}
      {test.data && (
        <Notice tone={test.data.secure ? "info" : "warning"}>
          {test.data.url} leads back to this relay.
          {!test.data.secure && " Without https it is not encrypted, and the phone app refuses it."}
        </Notice>
      )}
    </>
  );
}
