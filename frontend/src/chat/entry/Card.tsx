import type { ReactElement, ReactNode } from "react";
import type { RelayInfo } from "../nostr/http";
import { CommunityIcon } from "../ui/Avatar";

interface Props {
  relay?: RelayInfo;
  title: string;
  lead: ReactNode;
  children?: ReactNode;
}

/** A page that says one thing, under the community's icon. */
export function Card({ relay, title, lead, children }: Props): ReactElement {
  return (
    <main className="entry">
      <div className="entry-card">
        <CommunityIcon icon={relay?.icon} />
        <h1>{title}</h1>
        <p className="entry-lead">{lead}</p>
        {children}
      </div>
    </main>
  );
}
