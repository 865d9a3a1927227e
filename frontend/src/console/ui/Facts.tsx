import { DataList } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  facts: Record<string, ReactNode>;
  labelWidth: number;
}

/** Values, each beside its label. */
export function Facts({ facts, labelWidth }: Props): ReactNode {
  return (
    <DataList labelWidth={labelWidth} gap="xs">
      {Object.entries(facts).map(([label, value]) => (
        <DataList.Item key={label}>
          <DataList.ItemLabel>{label}</DataList.ItemLabel>
          <DataList.ItemValue miw={0}>{value}</DataList.ItemValue>
        </DataList.Item>
      ))}
    </DataList>
  );
}
