import { Group, Input, Paper, SegmentedControl, Textarea, Typography } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "../api/generated";
import { Loaded } from "../ui/states";

interface Props {
  label: string;
  value: string;
  onChange: (markdown: string) => void;
}

/** A field for Markdown, with a preview. */
export function MarkdownField({ label, value, onChange }: Props): ReactNode {
  const [view, setView] = useState("Write");
  return (
    <section aria-label={`${label} editor`}>
      <Group justify="space-between" mb={6}>
        <Input.Label labelElement="div">{label}</Input.Label>
        <SegmentedControl
          size="xs"
          aria-label={`View of ${label}`}
          data={["Write", "Preview"]}
          value={view}
          onChange={setView}
        />
      </Group>
      {view === "Write" ? (
        <Textarea
          aria-label={label}
          placeholder="Markdown. Leave it empty to ask for none."
          autosize
          minRows={5}
          maxRows={16}
          value={value}
          onChange={(event) => onChange(event.currentTarget.value)}
        />
      ) : (
        <Paper withBorder p="sm" mih={121}>
          <Preview markdown={value} />
        </Paper>
      )}
    </section>
  );
}

/** The relay renders the preview, so it is exactly what a guest will read. */
function Preview({ markdown }: { markdown: string }): ReactNode {
  const preview = useQuery({
    queryKey: ["preview", markdown],
    queryFn: () => api.previewPolicy({ markdown }),
    gcTime: 0,
  });
  return (
    <Loaded query={preview}>
      {({ html }) => (
        // The relay escapes any raw HTML in the Markdown.
        <Typography fz="sm" dangerouslySetInnerHTML={{ __html: html }} />
      )}
    </Loaded>
  );
}
