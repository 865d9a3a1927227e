import { IconEye } from "@tabler/icons-react";
import type { ReactElement } from "react";

/** What stands in place of the field for somebody who may only read. */
export function ReadOnly({ why, draft }: { why: string; draft: string }): ReactElement {
  return (
    <div className="outside" role="status">
      <p>
        <IconEye className="in-line" size={17} aria-hidden /> {why}
      </p>
      {draft && <p className="kept-draft">Not sent, and kept as a draft: {draft}</p>}
    </div>
  );
}
