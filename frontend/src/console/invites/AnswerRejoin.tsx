import { Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api, type JoinRequest } from "../api/generated";
import { useStatus } from "../api/status";
import { MemberSelect } from "../people/MemberSelect";
import { consequencesOf } from "../ui/consequences";
import { ActionForm } from "../ui/dialogs";
import { shortNpub } from "../ui/format";

/** The form that gives a member's place to somebody who says that they lost that member's key. */
export function AnswerRejoin({ request }: { request: JoinRequest }): ReactNode {
  const [member, setMember] = useState<string | null>(null);
  const host = useStatus().host_pubkey;
  const rejoin = { id: request.id, member: member ?? "" };
  return (
    <ActionForm
      submit="Let them rejoin"
      danger
      action={() => api.admitRejoin(rejoin)}
      consequences={member ? consequencesOf(api.admitRejoin, rejoin) : undefined}
    >
      <Text size="sm">
        Anyone can ask under any name. Check with the member that their page shows the key{" "}
        <b>{shortNpub(request.pubkey)}</b>.
      </Text>
      <MemberSelect label="Who they are" except={[host]} value={member} onChange={setMember} />
      <Text size="sm">
        The new key gets that member’s name, role and channels. The old key is retired, and its
        direct messages stay behind.
      </Text>
    </ActionForm>
  );
}
