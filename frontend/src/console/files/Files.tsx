import { Group, SegmentedControl } from "@mantine/core";
import { IconFiles } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { byteSize } from "../../shared/bytes";
import type { FileQuery } from "../api/generated";
import { api, type StoredFile } from "../api/generated";
import { useGet, useGetWith } from "../api/hooks";
import { SmallButton } from "../ui/buttons";
import { CopyButton } from "../ui/copy";
import { type Column, LoadedTable, Titled } from "../ui/DataTable";
import { confirm } from "../ui/dialogs";
import { count } from "../ui/format";
import { KeyLabel, personText } from "../ui/keys";
import { Page, Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { Time } from "../ui/text";
import { Storage } from "./Storage";

const columns: Column<StoredFile>[] = [
  {
    title: "File",
    cell: (file) => (
      <Titled title={titleOf(file)}>
        {byteSize(file.size)}, <Time at={file.uploaded} />
      </Titled>
    ),
  },
  { title: "Uploaded by", cell: (file) => <KeyLabel {...file.uploader} /> },
  {
    width: 128,
    cell: (file) => (
      <Group gap={6} wrap="nowrap" justify="flex-end">
        <CopyButton label={`link to ${titleOf(file)}`} value={file.url} />
        <SmallButton px="xs" onClick={() => remove(file)}>
          Delete
        </SmallButton>
      </Group>
    ),
  },
];

type Order = FileQuery["sort"];

const orders: { value: Order; label: string }[] = [
  { value: "newest", label: "Newest" },
  { value: "largest", label: "Largest" },
];

/** Shows what uploads take on disk, and deletes them. */
export function Files(): ReactNode {
  const [order, setOrder] = useState<Order>("newest");
  const usage = useGet(api.getFileUsage);
  const files = useGetWith(api.listFiles, { sort: order });
  const listed = files.data?.length;
  const partial = listed && usage.data && listed < usage.data.files;
  return (
    <Page title="Files" lead="Pictures, videos and attachments that members have uploaded.">
      <Loaded query={usage}>{(data) => <Storage usage={data} />}</Loaded>
      <Section
        title="Uploads"
        lead={partial ? `The ${order} ${count(listed, "file")}.` : undefined}
        actions={
          <SegmentedControl
            size="xs"
            aria-label="Order"
            data={orders}
            value={order}
            onChange={setOrder}
          />
        }
      >
        <LoadedTable
          label="Files"
          query={files}
          rowKey={(file) => file.sha256}
          columns={columns}
          searchText={(file) =>
            [file.filename, file.type, file.url, personText(file.uploader)].join(" ")
          }
          empty={
            <Empty icon={IconFiles} title="No files yet">
              They appear here when someone attaches one to a message.
            </Empty>
          }
        />
      </Section>
    </Page>
  );
}

/** A file that no message has named is known by the start of its hash, and its extension. */
function titleOf({ filename, sha256, url }: StoredFile): string {
  return filename || sha256.slice(0, 12) + url.slice(url.lastIndexOf("."));
}

function remove(file: StoredFile): void {
  confirm({
    title: "Delete this file?",
    body:
      `${titleOf(file)} is erased from this computer for good. ` +
      "Messages that link to it stay, and so do copies that people have already loaded.",
    submit: "Delete file",
    danger: true,
    action: () => api.deleteFile({ sha256: file.sha256 }),
  });
}
