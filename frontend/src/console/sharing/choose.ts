import { api, type ReachChoice, type Sharing } from "../api/generated";
import { useAction } from "../api/hooks";
import { useStatus } from "../api/status";
import { withConsequences } from "../ui/consequences";
import { confirm } from "../ui/dialogs";

type Choice = Partial<ReachChoice>;

interface Chooser {
  choose: (choice: Choice) => void;
  /** The choice that is being put in force. */
  pending?: Choice;
}

/** Changes who can reach the relay. It asks first if that lets strangers in, or ends links. */
export function useChoose(sharing: Sharing): Chooser {
  const { open } = useStatus();
  const save = useAction((choice: Choice) => api.chooseReach(choice));
  const inUse = sharing.domain?.url || sharing.tailscale?.url;

  const choose = (choice: Choice): void => {
    if (choice.reach === "anywhere" && !choice.tailnet_only && open) {
      confirm({
        title: "Put an open relay on the internet?",
        body: "The relay is open, so anyone who finds its address can read open channels and write, with no invite.",
        submit: "Share anywhere",
        danger: true,
        action: () => api.chooseReach({ ...choice, even_if_open: true }),
      });
    } else if (choice.reach !== "anywhere" && inUse) {
      confirm({
        title: "Stop sharing anywhere?",
        body: "You get the same address if you turn it on again.",
        submit: "Stop sharing anywhere",
        ...withConsequences(api.chooseReach, choice),
      });
    } else {
      save.mutate(choice);
    }
  };

  return { choose, pending: save.isPending ? save.variables : undefined };
}
