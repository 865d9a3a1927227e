import { TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { api } from "../api/generated";
import { ChannelSelect } from "../channels/ChannelSelect";
import { ActionForm } from "../ui/dialogs";
import { CloneSteps } from "./CloneSteps";

/** The form that makes an empty repository, and then shows how to clone it. */
export function NewRepository(): ReactNode {
  const form = useForm({ initialValues: { name: "", channel: "" } });
  return (
    <ActionForm
      submit="Create repository"
      action={() => api.createRepository(form.values)}
      result={(repository) => <CloneSteps repository={repository} />}
    >
      <TextInput
        label="Name"
        description="Letters, digits, dots, hyphens and underscores."
        required
        data-autofocus
        {...form.getInputProps("name")}
      />
      <ChannelSelect
        description="Its members can clone and push. Only its owners and admins can rewrite history."
        required
        {...form.getInputProps("channel")}
      />
    </ActionForm>
  );
}
