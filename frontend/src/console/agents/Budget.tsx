import { Menu, NumberInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { type Agent, api } from "../api/generated";
import { ActionForm, openDialog } from "../ui/dialogs";
import { nameOf } from "../ui/keys";

/** The menu item that limits how many more messages an agent may send. */
export function BudgetItem({ agent }: { agent: Agent }): ReactNode {
  return (
    <Menu.Item onClick={() => openDialog(`Budget of ${nameOf(agent)}`, <BudgetForm {...agent} />)}>
      Set budget…
    </Menu.Item>
  );
}

function BudgetForm({ pubkey, budget }: Agent): ReactNode {
  const [typed, setTyped] = useState<number | string>(budget?.messages ?? "");
  const messages = typed === "" ? null : Number(typed);
  return (
    <ActionForm submit="Save budget" action={() => api.setBudget({ key: pubkey, messages })}>
      <NumberInput
        label="Messages from now on"
        description="Its own agents spend them too. After the last it can still read. Leave it empty for no limit."
        placeholder="Unlimited"
        min={1}
        data-autofocus
        value={typed}
        onChange={setTyped}
      />
    </ActionForm>
  );
}
