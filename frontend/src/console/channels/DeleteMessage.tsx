import { TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api } from "../api/generated";
import { consequencesOf } from "../ui/consequences";
import { ActionForm } from "../ui/dialogs";
import { ErasedNotes } from "../ui/ErasedNotes";

/** The form that erases one message, wherever it is. */
export function DeleteMessage(): ReactNode {
  const [message, setMessage] = useState("");
  return (
    <ActionForm
      submit="Delete for good"
      danger
      consequences={consequencesOf(api.deleteMessage, { message })}
      action={() => api.deleteMessage({ message })}
      result={(erased) => <ErasedNotes {...erased} />}
    >
      <TextInput
        label="Link or id of the message"
        description="Anyone who can read it gets that with “Copy link”. It may be in a DM or an archived channel."
        required
        data-autofocus
        value={message}
        onChange={(event) => setMessage(event.currentTarget.value)}
      />
    </ActionForm>
  );
}
