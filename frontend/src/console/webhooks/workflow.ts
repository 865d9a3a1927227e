/** What starts a workflow, for people. */
export const triggerWords = {
  webhook: "Webhook",
  message_posted: "On a message",
  reaction_added: "On a reaction",
  diff_posted: "On a diff",
  schedule: "On a schedule",
};
