import type { ReactNode } from "react";
import { useStatus } from "../api/status";
import { sentence } from "../ui/format";
import { Notice } from "../ui/states";

/** What the operator should know before anything else. */
export function Attention(): ReactNode {
  return useStatus().notices.map((notice) => <Notice key={notice}>{sentence(notice)}</Notice>);
}
