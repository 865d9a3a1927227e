import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ReactNode } from "react";
import { api } from "../api/generated";
import { withConsequences } from "../ui/consequences";
import { ActionForm } from "../ui/dialogs";
import { ErasedNotes } from "../ui/ErasedNotes";

/** The form that erases one message, wherever it is. */
export function DeleteMessage(): ReactNode {
  const [message, setMessage] = useInputState("");
  return (
    <ActionForm
      submit="Delete for good"
      danger
      {...withConsequences(api.deleteMessage, { message })}
      result={(erased) => <ErasedNotes {...erased} />}
    >
      <TextInput
        label="Link or id of the message"
        description="Anyone who can read it gets that with “Copy link”. It may be in a DM or an archived channel."
        required
        data-autofocus
        value={message}
        onChange={setMessage}
      />
    </ActionForm>
  );
}
