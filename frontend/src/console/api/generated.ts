// Generated from app/control/api by make generate. Do not edit.
import { endpoint, type Input } from "./client";

/** The control API's endpoints. A refusal rejects with an ApiError. */
export const api = {
  /** Lists the keys whose owner is known, those on the roster first. */
  listAgents: endpoint<void, Agent[]>("GET", "/agents"),
  /** Makes a key, and admits it as an agent of the host key. Its name must be free. */
  addAgent: endpoint<Input<NewAgent>, AddedAgent>("POST", "/agents"),
  /** Gives one of the host key's agents a new key, and shuts the old one out. The agent keeps its profile, channels and limits. Its messages and direct conversations stay with the old key. */
  rekeyAgent: endpoint<Input<AgentRekey, "key">, AddedAgent>("POST", "/agents/{key}/rekey"),
  /** Lets an agent, with its own agents, send only so many messages from now on. */
  setBudget: endpoint<Input<BudgetChange, "key">, Agent>("PUT", "/agents/{key}/budget"),
  /** Stops some agents from writing, all at once. */
  pauseAgents: endpoint<Input<AgentKeys>, void>("POST", "/agents/pause"),
  /** Shuts an agent out for good, whatever tag it shows, and its own agents with it. */
  removeAgent: endpoint<Input<ByKey, "key">, void>("DELETE", "/agents/{key}"),
  /** Lists entries of the audit log, newest first. */
  listAudit: endpoint<Input<AuditQuery>, AuditEntry[]>("GET", "/audit?before&limit"),
  /** Checks every entry's hash. A log that fails is a 409. */
  verifyAudit: endpoint<Input<AuditCheck>, Verification>("GET", "/audit/verification?checkpoint"),
  /** Returns the last backup and the snapshots. */
  listBackups: endpoint<void, Backups>("GET", "/backups"),
  /** Lists the damage that the last backup came across. */
  listBackupDamage: endpoint<void, string[]>("GET", "/backups/damage"),
  /** Notes that the caller has stored all of an archive. */
  noteBackup: endpoint<Input<SavedBackup>, Made>("PUT", "/backups/last"),
  /** Has Skep keep encrypted backups in a folder of its computer. */
  startAutoBackups: endpoint<Input<AutoBackups>, AutoStatus>("PUT", "/backups/auto"),
  /** Makes no more, and leaves those that were made. */
  stopAutoBackups: endpoint<void, AutoStatus>("DELETE", "/backups/auto"),
  /** Makes an automatic backup, and reads back all that it shares with earlier ones. */
  autoBackUpNow: endpoint<void, AutoStatus>("POST", "/backups/auto"),
  /** Is Restore for automatic backups in a folder of Skep's computer. If none is whole, it answers 422. */
  restoreFolder: endpoint<Input<FolderToRestore>, Restored>("POST", "/restore/folder"),
  /** Returns that of the backup or restore under way. */
  getProgress: endpoint<void, Progress>("GET", "/backups/progress"),
  /** Stops the backup or restore under way. It is for the window, whose calls cannot be hung up. */
  cancelProgress: endpoint<void, void>("DELETE", "/backups/progress"),
  /** Copies the database into the data folder's snapshots. */
  takeSnapshot: endpoint<void, Snapshot>("POST", "/snapshots"),
  /** Copies the database, the files and the repositories, to be kept until it is deleted. */
  takeNamedSnapshot: endpoint<Input<ByName, "name">, Snapshot>("POST", "/snapshots/{name}"),
  /** Deletes a snapshot, or what a restore set aside. */
  deleteSnapshot: endpoint<Input<ByName, "name">, Snapshot>("DELETE", "/snapshots/{name}"),
  /** Goes back to a snapshot, to what was set aside, or to a saved copy, whose name is its absolute path. It sets aside what that replaces. */
  restoreSnapshot: endpoint<Input<ByName, "name">, Restored>("POST", "/snapshots/{name}/restore"),
  /** Rebuilds the database from all that is sound in it, and sets the old one aside. */
  repair: endpoint<void, Repaired>("POST", "/repair"),
  /** Gives the relay a new key, and has it sign the relay's state anew. */
  rotateRelayKey: endpoint<void, RelayKey>("POST", "/relay-key/rotate"),
  /** Puts a new host key in the place of the old one, in every community. */
  rotateHostKey: endpoint<void, HostKey>("POST", "/host-key/rotate"),
  /** Returns one page of events, oldest first. */
  export: endpoint<Input<Selection>, Page>("POST", "/export"),
  /** Takes one step of an import. */
  import: endpoint<Input<Import>, Outcome[]>("POST", "/import"),
  /** Lists the channels by name, with the archived ones last. */
  listChannels: endpoint<void, Channel[]>("GET", "/channels"),
  /** Creates a channel that the host key owns. Its name must be free. */
  createChannel: endpoint<Input<NewChannel>, Channel>("POST", "/channels"),
  /** Archives a channel or brings it back. Doing so twice changes nothing. */
  setArchived: endpoint<Input<ArchiveChange, "channel">, Channel>("PUT", "/channels/{channel}/archived"),
  /** Removes a channel, archived or not. Nobody can read its messages any more. */
  deleteChannel: endpoint<Input<ByChannel, "channel">, Channel>("DELETE", "/channels/{channel}"),
  /** Lists a channel's members in the order in which they joined. */
  listChannelMembers: endpoint<Input<ByChannel, "channel">, ChannelMember[]>("GET", "/channels/{channel}/members"),
  /** Adds a key to a channel, or changes its role there. With no role, a newcomer is a member and anyone else keeps theirs. */
  addToChannel: endpoint<Input<ChannelRole, "channel" | "key">, Channel>("PUT", "/channels/{channel}/members/{key}"),
  /** Takes a key out of a channel, unless it is the last owner. */
  removeFromChannel: endpoint<Input<ChannelKey, "channel" | "key">, Channel>("DELETE", "/channels/{channel}/members/{key}"),
  /** Lists the communities, oldest first. */
  listCommunities: endpoint<void, Community[]>("GET", "/communities"),
  /** Starts another community. */
  addCommunity: endpoint<Input<NewCommunity>, Community>("POST", "/communities"),
  /** Removes any community but the first, with its members, history, files and repositories. */
  deleteCommunity: endpoint<Input<ByCommunity, "id">, void>("DELETE", "/communities/{id}"),
  /** Gives the community the id that it had on Buzz, so that its v1 invites work here. */
  setID: endpoint<Input<NewID>, Community>("PUT", "/id"),
  /** Gives the community another name. */
  rename: endpoint<Input<NewName>, void>("PUT", "/name"),
  /** Returns the community's icon. */
  getIcon: endpoint<void, Icon>("GET", "/icon"),
  /** Sets the community's icon, or with "" removes it. */
  setIcon: endpoint<Input<Icon>, void>("PUT", "/icon"),
  /** Returns a fresh link to the browser console. */
  createConsoleLink: endpoint<void, ConsoleLink>("POST", "/console"),
  /** Trades a console link's token for a bearer token. Only the browser's port has it. */
  openSession: endpoint<Input<SignIn>, Session>("POST", "/session"),
  /** Asks the open window to show itself. */
  showWindow: endpoint<void, void>("POST", "/window/show"),
  /** Answers when another launch asks for the window. */
  awaitLaunch: endpoint<void, void>("POST", "/window/await"),
  /** Describes the desktop app. Only the window's own page can call this and the paths under it. */
  getDesktop: endpoint<void, Desktop>("GET", "/desktop"),
  /** Says whether Skep starts when the user logs in. */
  setStartAtLogin: endpoint<boolean, void>("PUT", "/desktop/start-at-login"),
  /** Asks where to save a backup, and writes it there. */
  saveBackup: endpoint<Input<BackupToSave>, Made>("POST", "/desktop/backup"),
  /** Asks where to save an export, and writes it there. */
  saveExport: endpoint<Input<ExportToSave>, ChosenFile>("POST", "/desktop/export"),
  /** Asks for a backup's file. */
  chooseBackup: endpoint<void, ChosenFile>("POST", "/desktop/choose-backup"),
  /** Asks for a folder of automatic backups. */
  chooseBackupFolder: endpoint<void, ChosenFile>("POST", "/desktop/choose-backup-folder"),
  /** Restores a backup's file, and sets the present data aside. */
  restoreFile: endpoint<Input<BackupToRestore>, Restored>("POST", "/desktop/restore"),
  /** Quits, after a question if that takes a community offline. */
  askToQuit: endpoint<void, void>("POST", "/desktop/ask-quit"),
  /** Quits at once. */
  quit: endpoint<void, void>("POST", "/desktop/quit"),
  /** Lists the faults and warnings that quick checks find, the worst first. */
  listAttention: endpoint<void, Finding[]>("GET", "/attention"),
  /** Runs every check, the slow ones too, and changes nothing. */
  runDoctor: endpoint<void, Finding[]>("GET", "/doctor"),
  /** Returns who was turned away since the relay opened, by cause, the latest first. */
  getDoorLog: endpoint<void, Refusals[]>("GET", "/door"),
  /** Empties the door log. */
  clearDoorLog: endpoint<void, void>("DELETE", "/door"),
  /** Removes a person, under all their keys, with all that they wrote and uploaded. It returns once that is gone, and goes on if the caller hangs up. The key need not be a member's any more. */
  eraseMember: endpoint<Input<ByKey, "key">, Erased>("POST", "/members/{key}/erase"),
  /** Erases one message with its edits and files, even in a DM or an archived channel. */
  deleteMessage: endpoint<Input<ByMessage>, Erased>("POST", "/messages/delete"),
  /** Says for how long messages are kept. */
  getRetention: endpoint<void, Retention>("GET", "/retention"),
  /** Changes that. What is older starts to go within a minute. */
  setRetention: endpoint<Input<RetentionChange>, Retention>("PUT", "/retention"),
  /** Lists the community's files. */
  listFiles: endpoint<Input<FileQuery>, StoredFile[]>("GET", "/files?sort&limit"),
  /** Adds up the community's files. */
  getFileUsage: endpoint<void, FileUsage>("GET", "/files/usage"),
  /** Removes a file for good. */
  deleteFile: endpoint<Input<ByHash, "sha256">, void>("DELETE", "/files/{sha256}"),
  /** Lists the community's invites, newest first. */
  listInvites: endpoint<void, Invite[]>("GET", "/invites"),
  /** Mints an invite. Nothing else ever returns its code. */
  createInvite: endpoint<Input<NewInvite>, Minted>("POST", "/invites"),
  /** Ends an invite, given by its id or code. */
  revokeInvite: endpoint<Input<ByID, "id">, void>("DELETE", "/invites/{id}"),
  /** Makes a link that admits the browser which opens it to the chat, as an admin. */
  createChatLink: endpoint<void, TicketLink>("POST", "/chat"),
  /** Makes a link that puts the browser which opens it in a member's place. */
  createRejoinLink: endpoint<Input<ByKey, "key">, TicketLink>("POST", "/members/{key}/rejoin"),
  /** Lists the newcomers who wait for approval, oldest first. */
  listJoinRequests: endpoint<void, JoinRequest[]>("GET", "/join-requests"),
  /** Lets a waiting newcomer in. They join when their app next tries. */
  admitNewcomer: endpoint<Input<ByID, "id">, JoinRequest>("POST", "/join-requests/{id}/admit"),
  /** Gives a member's place to the key that asked to rejoin, and retires the member's key. */
  admitRejoin: endpoint<Input<Rejoin, "id">, JoinRequest>("POST", "/join-requests/{id}/rejoin"),
  /** Turns a waiting newcomer away. */
  declineNewcomer: endpoint<Input<ByID, "id">, JoinRequest>("POST", "/join-requests/{id}/decline"),
  /** Lists the roster, oldest first. */
  listMembers: endpoint<void, Member[]>("GET", "/members"),
  /** Returns the key that has a name, or the name of a key. */
  findPerson: endpoint<Input<ByKey, "key">, Person>("GET", "/people/{key}"),
  /** Admits a key that is not a member yet. */
  addMember: endpoint<Input<NewMember>, Member>("POST", "/members"),
  /** Changes a member's role. A new owner makes the last one an admin. */
  setRole: endpoint<Input<RoleChange, "key">, Member>("PUT", "/members/{key}/role"),
  /** Stops a key and its agents from writing, or lets them again. They stay connected and can read. The key need not be on the roster. */
  setPaused: endpoint<Input<PauseChange, "key">, Person>("PUT", "/members/{key}/paused"),
  /** Lists what removing a member would take with it. */
  listDependents: endpoint<Input<ByKey, "key">, Dependents>("GET", "/members/{key}/dependents"),
  /** Takes a key off the roster, and closes its sockets. */
  removeMember: endpoint<Input<Removal, "key">, void>("DELETE", "/members/{key}?heir"),
  /** Lists the scopes that this Skep knows. */
  listScopes: endpoint<void, string[]>("GET", "/scopes"),
  /** Returns what a key may do. */
  getScopes: endpoint<Input<ByKey, "key">, Scopes>("GET", "/members/{key}/scopes"),
  /** Narrows a key to some scopes, or gives it all again. */
  setScopes: endpoint<Input<ScopesChange, "key">, Scopes>("PUT", "/members/{key}/scopes"),
  /** Lists the keys that may connect while the allowlist is enforced. */
  listAllowed: endpoint<void, Person[]>("GET", "/allowlist"),
  /** Puts a key on the allowlist. */
  allow: endpoint<Input<NewAllowed>, Person>("POST", "/allowlist"),
  /** Takes a key off the allowlist. */
  disallow: endpoint<Input<ByKey, "key">, void>("DELETE", "/allowlist/{key}"),
  /** Lists the banned keys, the latest change first. */
  listBans: endpoint<void, Restriction[]>("GET", "/bans"),
  /** Shuts a key out, with its agents. */
  addBan: endpoint<Input<NewRestriction>, Restriction>("POST", "/bans"),
  /** Ends a ban. */
  removeBan: endpoint<Input<ByKey, "key">, void>("DELETE", "/bans/{key}"),
  /** Lists the keys that are timed out, the latest change first. */
  listTimeouts: endpoint<void, Restriction[]>("GET", "/timeouts"),
  /** Stops a key and its agents from writing for a while. */
  addTimeout: endpoint<Input<NewRestriction>, Restriction>("POST", "/timeouts"),
  /** Ends a timeout. */
  removeTimeout: endpoint<Input<ByKey, "key">, void>("DELETE", "/timeouts/{key}"),
  /** Lists the latest reports, newest first. */
  listReports: endpoint<Input<ReportQuery>, Report[]>("GET", "/reports?status"),
  /** Carries a decision out, closes the report and tells the reporter. */
  resolveReport: endpoint<Input<Resolution, "id">, void>("POST", "/reports/{id}/resolution"),
  /** Lists the latest feedback, newest first. */
  listFeedback: endpoint<void, Feedback[]>("GET", "/feedback"),
  /** Returns a page of ListMembers. A search looks at names, keys and roles. */
  pageMembers: endpoint<Input<PageQuery>, MemberPage>("GET", "/members/page?search&skip&limit"),
  /** Returns a page of ListInvites. A search looks at labels, and at those who joined. */
  pageInvites: endpoint<Input<PageQuery>, InvitePage>("GET", "/invites/page?search&skip&limit"),
  /** Returns a page of those who joined by an invite, in that order. */
  pageJoined: endpoint<Input<JoinedQuery, "id">, JoinedPage>("GET", "/invites/{id}/joined?search&skip&limit"),
  /** Returns the join policy. */
  getPolicy: endpoint<void, Policy>("GET", "/policy"),
  /** Replaces the join policy, and returns it with its version. */
  setPolicy: endpoint<Input<Policy>, Policy>("PUT", "/policy"),
  /** Removes the join policy. */
  clearPolicy: endpoint<void, Policy>("DELETE", "/policy"),
  /** Renders a text as newcomers would see it. */
  previewPolicy: endpoint<Input<Markdown>, Preview>("POST", "/policy/preview"),
  /** Lists who accepted which version, newest first. */
  listAcceptances: endpoint<void, Acceptance[]>("GET", "/policy/acceptances"),
  /** Looks for git on the relay's computer. */
  getGit: endpoint<void, Git>("GET", "/git"),
  /** Lists the community's repositories by name. */
  listRepositories: endpoint<void, Repository[]>("GET", "/repositories"),
  /** Announces an empty repository. */
  createRepository: endpoint<Input<NewRepository>, Repository>("POST", "/repositories"),
  /** Deletes a repository with all its history. */
  deleteRepository: endpoint<Input<ByName, "name">, void>("DELETE", "/repositories/{name}"),
  /** Lists the settings that can be changed while Skep runs. */
  listSettings: endpoint<void, Setting[]>("GET", "/settings"),
  /** Saves and applies all of the changes or none. A value is JSON or the text of a flag; null restores the default. */
  changeSettings: endpoint<Record<string, unknown>, Setting[]>("PATCH", "/settings"),
  /** Tries a URL without saving it or, given none, the one in force. */
  pingRedis: endpoint<Input<Address>, void>("POST", "/redis/ping"),
  /** Looks at the computer's networks, and says on which the relay is shared. */
  getSharing: endpoint<void, Sharing>("GET", "/sharing"),
  /** Turns sharing on or off for a network, now and whenever the computer is back on it. */
  share: endpoint<Input<ShareAnswer>, Sharing>("PUT", "/sharing"),
  /** Calls one of the relay's addresses, or given none the public URL, as a client would. A refusal says at which step it does not lead back here. */
  testAddress: endpoint<Input<Address>, Reach>("POST", "/sharing/test"),
  /** Lists the community's addresses, the widest reach first. */
  listHosts: endpoint<void, Host[]>("GET", "/hosts"),
  /** Adds an address, and returns them all. */
  addHost: endpoint<Input<NewHost>, Host[]>("POST", "/hosts"),
  /** Removes an address. */
  removeHost: endpoint<Input<ByHost, "host">, void>("DELETE", "/hosts/{host}"),
  /** Says who can reach the relay. Turning Tailscale or a domain on or off reopens it. */
  chooseReach: endpoint<Input<ReachChoice>, Sharing>("PUT", "/sharing/reach"),
  /** Says how far Tailscale and the domain have come. */
  getSecureAddresses: endpoint<void, SecureAddresses>("GET", "/sharing/anywhere"),
  /** Lists the people from Slack who can claim their history, or have. */
  listImportedPeople: endpoint<void, ImportedPerson[]>("GET", "/import/people"),
  /** Makes invites that come with a person's history, and work once within 30 days. */
  createImportLinks: endpoint<Input<NewImportLinks>, ImportLink[]>("POST", "/import/links"),
  /** Has the window ask for an export's file. */
  chooseSlackExport: endpoint<void, ChosenFile>("POST", "/desktop/choose-slack-export"),
  /** Is ImportSlack for a file or folder that the window reads. */
  importSlackFile: endpoint<Input<SlackFile>, SlackReport>("POST", "/desktop/import-slack"),
  /** Returns the status of the relay and of the community. */
  getStatus: endpoint<void, Status>("GET", "/status"),
  /** Tries again to start a relay that did not start. */
  retry: endpoint<void, Status>("POST", "/retry"),
  /** Names the community and its owner. */
  setUp: endpoint<Input<Setup>, Status>("POST", "/setup"),
  /** Moves the two secret keys from files into the system's keychain. */
  moveToKeychain: endpoint<void, void>("POST", "/keychain"),
  /** Returns who is online, and the traffic since the relay opened, up to an hour. */
  getActivity: endpoint<void, Activity>("GET", "/activity"),
  /** Answers once people, invites, channels or anything else that the operator manages has changed since a version, or after a minute with the same version. Without one it answers at once. */
  awaitChange: endpoint<Input<SinceVersion>, ChangeVersion>("GET", "/changes?since"),
  /** Lists webhooks and other workflows, by name. */
  listWorkflows: endpoint<void, Workflow[]>("GET", "/workflows"),
  /** Returns one workflow. */
  getWorkflow: endpoint<Input<ByID, "id">, Workflow>("GET", "/workflows/{id}"),
  /** Saves a workflow under the host key, which joins the channel. */
  createWorkflow: endpoint<Input<NewWorkflow>, Saved>("POST", "/workflows"),
  /** Judges a new definition, and saves nothing. */
  checkWorkflow: endpoint<Input<Definition>, Checked>("POST", "/workflows/check"),
  /** Replaces a workflow's definition, and makes the host key its owner. */
  editWorkflow: endpoint<Input<WorkflowEdit, "id">, Saved>("PUT", "/workflows/{id}"),
  /** Judges a definition as a workflow's next, whose schedule may keep its times. */
  checkEdit: endpoint<Input<WorkflowEdit, "id">, Checked>("POST", "/workflows/{id}/check"),
  /** Sets the operator's switch on a workflow. */
  enableWorkflow: endpoint<Input<WorkflowSwitch, "id">, void>("PUT", "/workflows/{id}/enabled"),
  /** Makes the host key a workflow's owner. A webhook keeps its URL and secret. */
  takeOverWorkflow: endpoint<Input<ByID, "id">, Saved>("POST", "/workflows/{id}/take-over"),
  /** Removes a workflow and its runs. */
  deleteWorkflow: endpoint<Input<ByID, "id">, void>("DELETE", "/workflows/{id}"),
  /** Makes a webhook under the host key, which joins the channel. */
  createWebhook: endpoint<Input<NewWebhook>, Saved>("POST", "/webhooks"),
  /** Replaces a webhook's secret. */
  rotateWebhook: endpoint<Input<ByID, "id">, Saved>("POST", "/workflows/{id}/rotate"),
  /** Starts a run; a webhook gets a body whose text says that it is a test. */
  testWorkflow: endpoint<Input<ByID, "id">, Started>("POST", "/workflows/{id}/test"),
  /** Lists a workflow's runs that wait for approval, and then its newest. */
  listRuns: endpoint<Input<ByID, "id">, Run[]>("GET", "/workflows/{id}/runs"),
  /** Answers the approval that a run waits for, whoever was asked. */
  decideRun: endpoint<Input<Decision, "id">, void>("POST", "/runs/{id}/decision"),
  /** Lists a webhook's last calls, newest first, with what its template makes of each. */
  listCalls: endpoint<Input<ByID, "id">, Call[]>("GET", "/workflows/{id}/calls"),
  /** Is ListCalls with another template. It saves and posts nothing. */
  previewTemplate: endpoint<Input<Template, "id">, TemplatePreview>("POST", "/workflows/{id}/preview"),
};

/** Acceptance says that a member accepted a version of the policy. */
export interface Acceptance {
  pubkey: string;
  npub: string;
  /** Name is from the key's profile, or "". */
  name: string;
  version: string;
  accepted_at: number;
}

/** Activity is who is online, and the last hour's traffic. A message is any event that a key sent and that was stored in a channel. */
export interface Activity {
  /** People and Agents count the keys that are online. */
  people: number;
  agents: number;
  /** Online lists the busiest of them. */
  online: Online[];
  agents_paused: boolean;
  /** ByPeople and ByAgents are the messages of each minute, ending with the present one. */
  by_people: number[];
  by_agents: number[];
}

/** AddedAgent is an agent with a new key, and the only place where that secret ever appears. */
export interface AddedAgent {
  name: string;
  pubkey: string;
  npub: string;
  env: Record<string, string>;
  /** Shell is Env as lines that a shell can source. */
  shell: string;
  /** MCP is the configuration by which an MCP client runs "skep mcp". */
  mcp: string;
  /** Local is whether its relay URL works only on this computer. */
  local: boolean;
}

/** Address is a URL to test. */
export interface Address {
  url: string;
}

/** Agent is a key that an owner has vouched for. */
export interface Agent {
  pubkey: string;
  npub: string;
  /** Name is from the key's profile, or "". */
  name: string;
  owner: Person;
  state: "active" | "out_of_budget" | "paused" | "timed_out" | "shut_out" | "banned";
  /** Member is whether it is on the roster itself. If not, it gets in only through its owner. */
  member: boolean;
  /** Hosted is whether its owner is this computer's own key. */
  hosted: boolean;
  /** Paused is whether it is paused, by itself or with all agents. */
  paused: boolean;
  /** Budget is null if it has none of its own. */
  budget: Budget | null;
}

/** AgentKeys are the public keys of some agents. */
export interface AgentKeys {
  keys: string[];
}

/** AgentRekey names the agent that gets a new key. */
export interface AgentRekey {
  key: string;
  /** RespondTo is as in NewAgent. */
  respond_to: string;
}

/** AgentTerms are what a new agent may do, and where it starts. */
export interface AgentTerms {
  /** Channels holds names or ids. Null stands for "general", if that is open. */
  channels: string[] | null;
  /** Scopes is null for all but the admin ones, which are never given. */
  scopes: string[] | null;
}

/** Approval is an open question, without its token. */
export interface Approval {
  message: string;
  /** Approver is null if any member of the channel may answer. */
  approver: Person | null;
  expires_at: number;
}

/** Archive is a backup to restore. */
export interface Archive {
  /** Replace allows data that is in the folder to be set aside. */
  replace: boolean;
  /** Size only scales the progress. */
  size: number;
}

/** ArchiveChange archives a channel or brings it back. */
export interface ArchiveChange {
  channel: string;
  archived: boolean;
}

/** AuditCheck may name a checkpoint from an earlier check, which the log must still hold. */
export interface AuditCheck {
  checkpoint: string;
}

/** AuditEntry is an entry of the audit log, with today's names for what it names. */
export interface AuditEntry {
  /** from 1, with no gaps */
  seq: number;
  time: number;
  action: string;
  actor: string;
  /** done from the console or the command line */
  operator: boolean;
  object: string;
  /** its Fields */
  detail: string;
  hash: string;
  actor_name: string;
  /** ObjectName is a channel's name, a known key's name or else its npub, or "". */
  object_name: string;
  /** Fields is Detail, decoded. It is empty for an entry that an earlier Skep wrote in words. */
  fields: AuditFields;
  words: AuditWords;
}

/** AuditFields are the particulars of an action. None may hold a secret or a message's text. They are kept as JSON in an entry's Detail, so its hash covers them. */
export interface AuditFields {
  /** what the object was called at the time */
  name?: string;
  /** to whom, or whose, if the object is not that key */
  target?: string;
  /** where, if the object is not that channel */
  channel?: string;
  from?: string;
  to?: string;
  /** in Unix seconds */
  until?: number;
  count?: number;
  reason?: string;
  /** the id or hash of something else that took part */
  related?: string;
  /** nil for no limit */
  scopes?: string[];
  addresses?: string[];
}

/** AuditQuery picks up to limit entries: those before a number, or the latest. */
export interface AuditQuery {
  before: number;
  limit: number;
}

/** AuditWords is an entry as people read it. */
export interface AuditWords {
  /** what happened */
  title: string;
  /** to what, or "" */
  object: string;
  detail: string;
}

/** AutoBackups says where automatic backups go. Skep does not keep the passphrase. */
export interface AutoBackups {
  folder: string;
  passphrase: string;
  /** Wait holds the answer until the first is made. */
  wait: boolean;
}

/** AutoStatus is what an operator is told of automatic backups. */
export interface AutoStatus {
  /** Folder is this Skep's own, in the one that was chosen. */
  folder: string;
  /** Off means that no more are made. */
  off: boolean;
  /** Good is the newest backup of a sound database, or null. */
  good: Made | null;
  /** Backups are those that are kept, newest first. */
  backups: Made[];
  /** Failure is why the latest try failed, or null. */
  failure: Problem | null;
}

/** BackupToRestore is a backup for the window to read. */
export interface BackupToRestore {
  path: string;
  passphrase: string;
}

/** BackupToSave is a backup for the window to write. */
export interface BackupToSave {
  /** Name is the file name to suggest. */
  name: string;
  passphrase: string;
}

/** Backups are the copies that a Skep knows of. */
export interface Backups {
  /** Last is the last backup that was made by hand or restored, or null. */
  last: Made | null;
  /** Auto describes the automatic backups. */
  auto: AutoStatus;
  /** Unavailable says why Skep cannot back this relay up, or is null. */
  unavailable: Problem | null;
  /** Snapshots are those of the database, newest first. */
  snapshots: Snapshot[];
  /** SetAside is what restores and repairs replaced, newest first. */
  set_aside: Snapshot[];
}

/** Budget is how many messages an agent was given, and how many of them are left. */
export interface Budget {
  messages: number;
  left: number;
}

/** BudgetChange is an agent's new budget. */
export interface BudgetChange {
  key: string;
  /** Messages is null for no limit. */
  messages: number | null;
}

/** ByChannel names a channel by its id or its name. */
export interface ByChannel {
  channel: string;
}

/** ByCommunity names a community by its id, an address or its name. */
export interface ByCommunity {
  id: string;
}

/** ByHash names a file. */
export interface ByHash {
  sha256: string;
}

/** ByHost names an address, as a host or a URL. */
export interface ByHost {
  host: string;
}

/** ByID names a thing by its id. */
export interface ByID {
  id: string;
}

/** ByKey names a key, as an npub, in hex, or by a name that no other has. */
export interface ByKey {
  key: string;
}

/** ByMessage names a message by its link, or by its id as hex, note or nevent. */
export interface ByMessage {
  message: string;
}

/** ByName names a thing. */
export interface ByName {
  name: string;
}

/** Call is a call of a webhook that proved the secret. The door log has the others. */
export interface Call {
  at: number;
  /** Sender is its User-Agent. */
  sender: string;
  /** RunID is "" if it started no run. */
  run_id: string;
  /** Error is what it was refused with, or "". */
  error: string;
  /** Size is that of its body, in bytes. */
  size: number;
  /** Body is JSON, with credentials hidden. It is "" if the body was empty, too large to keep or unreadable. */
  body: string;
  /** Message is what the template makes of it. */
  message: string;
  /** Problem says why that could not be posted, or is "". */
  problem: string;
}

/** ChangeVersion differs after each change. It has no other meaning. */
export interface ChangeVersion {
  version: string;
}

/** Channel is a channel other than a DM, which the operator neither lists nor changes. */
export interface Channel {
  id: string;
  name: string;
  about: string;
  type: string;
  private: boolean;
  archived: boolean;
  members: number;
}

/** ChannelKey names a key in a channel. */
export interface ChannelKey {
  channel: string;
  key: string;
}

/** ChannelMember is a key's place in a channel. */
export interface ChannelMember {
  pubkey: string;
  npub: string;
  /** Name is from the key's profile, or "". */
  name: string;
  role: string;
}

/** ChannelRetention is a channel's own retention. */
export interface ChannelRetention {
  id: string;
  name: string;
  days: number;
}

/** ChannelRole gives a key the role owner, admin, member, guest or bot in a channel. */
export interface ChannelRole {
  channel: string;
  key: string;
  role: string;
}

/** Checked is the verdict on a definition. */
export interface Checked {
  problems: DefinitionProblem[];
  trigger: "message_posted" | "reaction_added" | "diff_posted" | "schedule" | "webhook" | "";
  next_times: number[];
  timezone: string;
}

/** ChosenFile has an empty path if none was chosen. */
export interface ChosenFile {
  path: string;
}

/** Community is one of a Skep's separate communities. */
export interface Community {
  id: string;
  name: string;
  /** Host and URL are its preferred address. */
  host: string;
  url: string;
  /** Default marks the first community. */
  default: boolean;
  members: number;
}

/** ConsoleLink opens the console in a browser on the daemon's computer, once. */
export interface ConsoleLink {
  url: string;
  expires_at: number;
}

/** Cursor is the last event of a page. It keeps its place even if that event is replaced. */
export interface Cursor {
  created_at: number;
  id: string;
  seq: number;
}

/** Decision answers the approval that a run waits for. */
export interface Decision {
  id: string;
  approved: boolean;
  note: string;
}

/** Definition is a workflow's text. */
export interface Definition {
  yaml: string;
}

/** DefinitionProblem is one fault in a definition. Line and Column count from 1. */
export interface DefinitionProblem {
  line: number;
  column: number;
  message: string;
}

/** Dependents is what a member's removal takes with it. */
export interface Dependents {
  /** Agents lose their access with their owner. */
  agents: Agent[];
  /** Hooks are the workflows that the member or those agents own. They stop. */
  hooks: Named[];
  /** Channels would be left without an owner. */
  channels: Named[];
}

/** Desktop is the state of the desktop app. */
export interface Desktop {
  start_at_login: boolean;
  /** Attached means that the window shows a relay which another process runs. */
  attached: boolean;
}

/** Erased says where copies of what was erased are left. */
export interface Erased {
  /** Snapshots has the names of the snapshots and set-aside databases that hold it. */
  snapshots: string[];
  /** Notes says that in sentences, and what else may hold it. */
  notes: string[];
}

/** ExportToSave is an export for the window to write. */
export interface ExportToSave {
  /** an id or a name */
  channel: string;
  since: number;
  /** Author is a key or a name. The other keys that the person had count too. */
  author: string;
  /** Format is "jsonl", "messages", "csv", "md" for a channel's transcript, or in a whole export "zip". The default is "jsonl", but "zip" for an author's whole export. */
  format: string;
  /** After is the "next" of the page before. */
  after: Cursor | null;
  /** From is a name as RestoreSnapshot takes it, or "" for the relay as it is now. */
  from: string;
  /** Name is the file name to suggest. */
  name: string;
}

/** Feedback is what a member sent from their app's feedback form. */
export interface Feedback {
  id: string;
  created_at: number;
  from: Person;
  /** Category is bug, praise, needs-work or "". */
  category: string;
  text: string;
}

/** FileQuery picks the first files in an order: by default the newest 1000. */
export interface FileQuery {
  sort: "newest" | "largest";
  limit: number;
}

/** FileUsage is what a community's files take, and the rules that they are under. */
export interface FileUsage {
  files: number;
  bytes: number;
  /** QuotaBytes is null if there is no quota. */
  quota_bytes: number | null;
  reads_need_membership: boolean;
}

/** Finding is one answer of a check. */
export interface Finding {
  /** Check names the check that found it. */
  check: string;
  severity: "fault" | "warning" | "note" | "ok";
  /** Text is a sentence or two that stand on their own. */
  text: string;
  fix: Fix | null;
}

/** Fix is the way out of a finding or a refusal: a button in the console and a command in a terminal. The button makes the call if there is one, and otherwise opens the screen or the link. With none of them there is only the command. */
export interface Fix {
  /** Label is the button's words, starting with a verb. */
  label: string;
  /** Command does the same in a terminal. No text of a stranger may be in it unquoted. */
  command: string;
  /** Confirm says what will follow. If it is set, the button asks first. */
  confirm: string;
  /** Method, Path (after its prefix) and Body are a call of the control API. */
  method: string;
  path: string;
  body: unknown;
  /** Screen is a route of the console, such as "invites". */
  screen: string;
  /** Link is another site's page, where the fix is made. */
  link: string;
}

/** FolderToRestore is automatic backups to restore from. */
export interface FolderToRestore {
  /** Path is the folder that was chosen, one Skep's folder in that, or one backup's file. */
  path: string;
  passphrase: string;
  /** Replace allows data that is in the data folder to be set aside. */
  replace: boolean;
  /** Incomplete allows uploads and parts of repositories to be missing. */
  incomplete: boolean;
}

/** Git says whether this computer can host repositories, and what their users need. */
export interface Git {
  /** of the git in use, or "" */
  version: string;
  /** why there is none, or "" */
  problem: string;
  /** ClientVersion is the oldest git that can sign in, and KeyCommand tells it the user's key. */
  client_version: string;
  key_command: string;
}

/** Host is an address that a community answers to. */
export interface Host {
  host: string;
  url: string;
  /** Preferred marks the one that links use. */
  preferred: boolean;
  /** Automatic marks one that follows from the settings, and cannot be removed here. */
  automatic: boolean;
}

/** HostKey is the public key that signs what the operator does. */
export interface HostKey {
  host_pubkey: string;
}

/** Icon is a community's picture: an http(s) or data:image URL, or "". */
export interface Icon {
  icon: string;
}

/** Import is a part of another relay's history, in the order in which to take it. */
export interface Import {
  /** Source is that relay's key, or "". Only what it signed counts as a relay's word. */
  source_key: string;
  /** Events holds all of a channel's lists or none, and one of each kind. */
  events: NostrEvent[];
  /** Closed names the channels whose lists were skipped, which take no events. */
  closed: string[];
  /** KeptIn has, by event id, the private channel in which the source kept an event about a repository. Its tags may no longer lead there. */
  kept_in: Record<string, string>;
  /** Cited has, by event id, the other channels that its readers needed access to in the source. */
  cited: Record<string, string[]>;
}

/** ImportLink is a new link, and the only place where it ever appears. */
export interface ImportLink {
  pubkey: string;
  npub: string;
  /** Name is from the key's profile, or "". */
  name: string;
  slack_id: string;
  /** Role is what their link admits them as. */
  role: "" | "member" | "admin" | "owner" | "guest";
  /** ClaimedBy is the key that has their history now, or null. */
  claimed_by: Person | null;
  /** LinkExpiresAt is 0 unless they have a link that works. */
  link_expires_at: number;
  url: string;
}

/** ImportedPerson is someone from Slack, under the key that signs their history. */
export interface ImportedPerson {
  pubkey: string;
  npub: string;
  /** Name is from the key's profile, or "". */
  name: string;
  slack_id: string;
  /** Role is what their link admits them as. */
  role: "" | "member" | "admin" | "owner" | "guest";
  /** ClaimedBy is the key that has their history now, or null. */
  claimed_by: Person | null;
  /** LinkExpiresAt is 0 unless they have a link that works. */
  link_expires_at: number;
}

/** Invite is an invite, with all who joined by it. */
export interface Invite {
  id: string;
  label: string;
  created_by: string;
  created_at: number;
  expires_at: number;
  max_uses: number | null;
  uses: number;
  uses_remaining: number | null;
  state: "open" | "revoked" | "expired" | "exhausted";
  /** Address is where its link leads. DeadAddress marks an open invite whose address is not the community's now. */
  address: string;
  dead_address: boolean;
  /** Agent is whether it admits agents, and not people. */
  agent: boolean;
  /** Guest is whether those who join by it are guests. */
  guest: boolean;
  /** Channels are those that they start in. */
  channels: Named[];
  /** NeedsApproval is whether those who claim it wait until they are admitted. */
  needs_approval: boolean;
  /** Joined holds those who joined by it and are still members. */
  joined: Person[];
  /** Gone holds those who joined by it and are members no more. */
  gone: Person[];
}

/** InvitePage is a page of invites. */
export interface InvitePage {
  total: number;
  /** Found is how many of its rows match the search. */
  found: number;
  rows: InviteRow[];
}

/** InviteRow is an invite, with only the first of those who joined by it. */
export interface InviteRow {
  id: string;
  label: string;
  created_by: string;
  created_at: number;
  expires_at: number;
  max_uses: number | null;
  uses: number;
  uses_remaining: number | null;
  state: "open" | "revoked" | "expired" | "exhausted";
  /** Address is where its link leads. DeadAddress marks an open invite whose address is not the community's now. */
  address: string;
  dead_address: boolean;
  /** Agent is whether it admits agents, and not people. */
  agent: boolean;
  /** Guest is whether those who join by it are guests. */
  guest: boolean;
  /** Channels are those that they start in. */
  channels: Named[];
  /** NeedsApproval is whether those who claim it wait until they are admitted. */
  needs_approval: boolean;
  /** People is how many joined by it, whether or not they stayed. */
  people: number;
  first: Person | null;
}

/** JoinRequest is a newcomer's wish to be let in. */
export interface JoinRequest {
  id: string;
  pubkey: string;
  npub: string;
  /** Name is the newcomer's own word, or "". */
  name: string;
  asked_at: number;
  /** Invite and Label are those of the invite that they came by. */
  invite: string;
  label: string;
  /** Rejoin is set if they came by none, and say that they are a member who has lost their key. */
  rejoin: boolean;
}

/** JoinedPage is a page of those who joined by an invite. */
export interface JoinedPage {
  total: number;
  /** Found is how many of its rows match the search. */
  found: number;
  rows: JoinedPerson[];
}

/** JoinedPerson is someone who joined by an invite, under their latest key. */
export interface JoinedPerson {
  pubkey: string;
  npub: string;
  /** Name is from the key's profile, or "". */
  name: string;
  /** Gone is whether they are a member no more. */
  gone: boolean;
}

/** JoinedQuery is a PageQuery for one invite. */
export interface JoinedQuery {
  id: string;
  search: string;
  skip: number;
  limit: number;
}

/** Made describes an archive that was written to its end. */
export interface Made {
  made_at: number;
  /** Path is "" if Skep was not told where the archive is, as after a download. */
  path: string;
  size: number;
  /** Damage has a sentence for each thing that was found damaged in what it was made from. */
  damage?: string[];
}

/** Markdown is a text of the policy. */
export interface Markdown {
  markdown: string;
}

/** Member is a key on the roster. */
export interface Member {
  pubkey: string;
  npub: string;
  /** Name is from the key's profile, or "". */
  name: string;
  role: "owner" | "admin" | "member" | "guest";
  state: "active" | "out_of_budget" | "paused" | "timed_out" | "shut_out" | "banned";
  /** AddedBy is a key, or "invite". */
  added_by: string;
  created_at: number;
  /** Host marks this computer's own key. */
  host: boolean;
  paused: boolean;
  /** Scopes is null unless the key has been narrowed. */
  scopes: string[] | null;
}

/** MemberPage is a page of members. */
export interface MemberPage {
  total: number;
  /** Found is how many of its rows match the search. */
  found: number;
  rows: Member[];
}

/** Minted is a new invite, and the only place where its code ever appears. */
export interface Minted {
  id: string;
  code: string;
  url: string;
  expires_at: number;
  max_uses: number | null;
  uses_remaining: number | null;
}

/** Named is a hook or a channel. */
export interface Named {
  id: string;
  name: string;
}

/** Network is one of this computer's places on an IPv4 network. */
export interface Network {
  /** ID tells networks apart by range and by the router's hardware address, since every other home and café uses 192.168.1.0/24. */
  id: string;
  interface: string;
  address: string;
  /** Virtual marks a VPN, or a bridge to containers or virtual machines. */
  virtual: boolean;
  /** Unknown means that its router's hardware address cannot be read, so that any number of networks have this ID. A yes then lasts only while the computer stays there. */
  unknown: boolean;
  /** Shared means that the relay is to be reached there, which Problem may prevent. */
  shared: boolean;
  problem: string;
}

/** NewAgent is an agent to make. Only the name is required. */
export interface NewAgent {
  name: string;
  /** Channels holds names or ids. Null stands for "general", if that is open. */
  channels: string[] | null;
  /** Scopes is null for all but the admin ones, which are never given. */
  scopes: string[] | null;
  /** RespondTo is whom it responds to: admins, anyone, owner-only, nobody, or keys with commas between. */
  respond_to: string;
}

/** NewAllowed is a key for the allowlist. */
export interface NewAllowed {
  key: string;
}

/** NewBackup asks for an archive. */
export interface NewBackup {
  passphrase: string;
}

/** NewChannel is a stream to create. Only the name is required. */
export interface NewChannel {
  name: string;
  about: string;
  private: boolean;
}

/** NewCommunity is a community to add. Only the host, or a URL, is required. */
export interface NewCommunity {
  host: string;
  name: string;
  owner: string;
}

/** NewHost is an address to add, or a known one to prefer. */
export interface NewHost {
  url: string;
  preferred: boolean;
}

/** NewID is a UUID, or a v1 invite code or link that holds one. */
export interface NewID {
  id: string;
}

/** NewImportLinks asks for links. The zero value asks for those who wait and have no link that works. */
export interface NewImportLinks {
  /** Person is the name, Slack id or key of one person, whose earlier link stops working. */
  person: string;
  /** Renew also replaces the links that still work. */
  renew: boolean;
}

/** NewInvite is an invite to make. It admits one key, unless max_uses is given. */
export interface NewInvite {
  /** nil for DefaultTTL */
  ttl_secs: number | null;
  /** nil for no limit */
  max_uses: number | null;
  label: string;
  /** NeedsApproval makes those who claim it wait until they are admitted. */
  needs_approval: boolean;
  /** Guest admits guests, who see only Channels and those that they are added to later. */
  guest: boolean;
  /** Channels are those that people start in, by id. The operator may also give names. */
  channels: string[];
  /** Agent makes it an invite for agents. */
  agent: AgentTerms | null;
}

/** NewMember is a key to admit. The role is member if it is empty. */
export interface NewMember {
  key: string;
  role: string;
}

/** NewName is a community's name. */
export interface NewName {
  name: string;
}

/** NewRepository asks for a repository that the host key owns. */
export interface NewRepository {
  name: string;
  /** its name or id */
  channel: string;
}

/** NewRestriction is a ban or a timeout to start. */
export interface NewRestriction {
  key: string;
  /** Seconds is null for a ban without end. */
  seconds: number | null;
  /** Reason is shown to those whom the notices reach. */
  reason: string;
}

/** NewWebhook is a webhook that posts one message. */
export interface NewWebhook {
  name: string;
  /** a name or an id */
  channel: string;
  /** Text is the message's template. Without it, the caller's text is posted, or a summary of what the caller sent. */
  text: string;
}

/** NewWorkflow is a workflow to save. */
export interface NewWorkflow {
  /** Channel is a name or an id. */
  channel: string;
  yaml: string;
}

/** NostrEvent is a signed Nostr event. It is never changed once made, so goroutines may share it. */
export interface NostrEvent {
  ID: string;
  PubKey: string;
  CreatedAt: number;
  Kind: number;
  Tags: string[][];
  Content: string;
  Sig: string;
  /** Raw is the event's JSON, encoded once; it is what gets stored and served. It comes from the decoded fields, not from the sender's bytes, so no reader can see a field that the signature check did not. */
  Raw: number[];
}

/** Online is a key that has a socket open, or has just sent a message. */
export interface Online {
  pubkey: string;
  npub: string;
  /** Name is from the key's profile, or "". */
  name: string;
  agent: boolean;
  connections: number;
  last_minute: number;
  last_hour: number;
  /** Paused is the key's own switch, whatever those of its owner and of all agents say. */
  paused: boolean;
}

/** Outcome is what became of an imported event. It is zero if the event was taken. */
export interface Outcome {
  /** it, or a later version, was here */
  known?: boolean;
  /** why it was not taken */
  skipped?: string;
}

/** Page is a part of an export. */
export interface Page {
  text: string;
  /** nil on the last */
  next: Cursor | null;
  /** Damaged has the ids of the events that are left out because they cannot be read. */
  damaged?: string[];
}

/** PageQuery picks up to limit rows (25 if it is left out) of those that match a search, after skipping some. */
export interface PageQuery {
  search: string;
  skip: number;
  limit: number;
}

/** PauseChange pauses or resumes a key. */
export interface PauseChange {
  key: string;
  paused: boolean;
}

/** Person is a key as people know it. */
export interface Person {
  pubkey: string;
  npub: string;
  /** Name is from the key's profile, or "". */
  name: string;
}

/** Policy is what newcomers must accept. */
export interface Policy {
  terms_markdown: string;
  privacy_markdown: string;
  age_attestation_required: boolean;
  /** Version follows from the rest, and is "" if there is no policy. */
  version: string;
}

/** Preview is a text of the policy, rendered. */
export interface Preview {
  html: string;
}

/** Problem says what failed and the way out, each in whole sentences. */
export interface Problem {
  kind: "port_taken" | "folder_in_use" | "folder_unwritable" | "keychain" | "database_damaged" | "backup_folder_missing" | "other";
  message: string;
  fix: string;
}

/** Progress is how far a backup, a restore or an import has come. */
export interface Progress {
  /** Step says what is being done, and is "" while nothing is. */
  step: string;
  /** Done and Total count the step's bytes. Total is 0 if it is not known. */
  done: number;
  total: number;
}

/** Reach is an address that was found to lead back to this relay. */
export interface Reach {
  url: string;
  /** Secure means wss://, which Buzz's phone app needs. */
  secure: boolean;
}

/** ReachChoice is who is to reach the relay. Anywhere leaves sharing on this network as it is. */
export interface ReachChoice {
  reach: "computer" | "network" | "anywhere";
  /** Network is for the choice network: an interface or a network's ID, or "" for this network. */
  network: string;
  /** TailnetOnly is for the choice anywhere: it keeps the address to the operator's tailnet. */
  tailnet_only: boolean;
  /** EvenIfOpen is the yes without which an open relay is not put on the internet. */
  even_if_open: boolean;
}

/** Refusal is a run of like refusals. Anyone can cause one, and so choose its Origin, its key, and parts of its Detail and its Fix. */
export interface Refusal {
  /** Who is null unless a signature proved a key. */
  who: Person | null;
  address: string;
  origin: string;
  detail: string;
  count: number;
  first_at: number;
  last_at: number;
  /** Now is why its key would still be refused, if that is for another cause. */
  now: string;
  /** Cured means that what stood in its way is gone. There is then no Fix. */
  cured: boolean;
  fix: Fix | null;
}

/** Refusals is the part of the door log that has one cause. */
export interface Refusals {
  cause: "disk_full" | "agent_loop" | "no_invite" | "approval_needed" | "budget_spent" | "hook_unknown" | "hook_wrong_secret" | "hook_disabled" | "hook_no_authority" | "hook_archived" | "unknown_host" | "foreign_origin" | "bad_auth" | "no_auth" | "auth_timeout" | "clock_skew" | "wrong_url" | "replayed_token" | "not_member" | "not_allowlisted" | "agents_off" | "bad_attestation" | "paused" | "banned" | "timed_out" | "scope_missing" | "role_missing" | "not_in_channel" | "forbidden" | "quota" | "store_unavailable" | "invite_invalid" | "invite_expired" | "invite_exhausted" | "invite_revoked" | "policy_required" | "slow_reader" | "reconnect_loop" | "file_quota";
  title: string;
  /** Advice is what to do about this cause, for when no button does it. */
  advice: string;
  entries: Refusal[];
}

/** Rejoin says which member, as an npub or in hex, has asked to rejoin. */
export interface Rejoin {
  id: string;
  member: string;
}

/** RelayKey is the relay's public key. */
export interface RelayKey {
  relay_pubkey: string;
}

/** Removal names a member to remove. */
export interface Removal {
  key: string;
  /** Heir is a key that gets their channels in the same transaction. The host key then gets their hooks. */
  heir: string | null;
}

/** Repaired says what a repair did. */
export interface Repaired {
  /** Mended are whole again, from a spare copy. */
  mended: string[];
  /** Lost are left out. */
  lost: string[];
  /** SetAside is the folder that has the database as it was. */
  set_aside: string;
  /** Problem is why the relay failed to start again, or nil. */
  problem: Problem | null;
}

/** Report is a member's complaint. */
export interface Report {
  id: string;
  created_at: number;
  status: "open" | "resolved" | "dismissed";
  type: string;
  note: string;
  reporter: Person;
  accused: Person;
  about: "event" | "pubkey" | "blob";
  /** Target is an event's id, a key or a file's hash. */
  target: string;
  /** Channel is the name of the one that a reported event is in, or "". */
  channel: string;
  /** Text is the start of a reported event as it reads now: null once it is deleted. */
  text: string | null;
  /** File is a reported file: null once it is deleted. */
  file: StoredFile | null;
  /** Outcome is null while the report is open. */
  outcome: ReportOutcome | null;
}

/** ReportOutcome is how a report was closed. */
export interface ReportOutcome {
  decision: "delete" | "kick" | "ban" | "timeout" | "dismiss" | "escalate";
  /** Text is the decision in words. */
  text: string;
  reason: string;
  by: Person;
  closed_at: number;
}

/** ReportQuery picks reports by their status, or with none picks all. */
export interface ReportQuery {
  status: "open" | "resolved" | "dismissed";
}

/** Repository is a hosted git repository. */
export interface Repository {
  name: string;
  owner: Person;
  /** ChannelID and ChannelName are the channel whose members may use it. They are "" if nobody may, because it is unbound or its channel or announcement is gone. */
  channel_id: string;
  channel_name: string;
  /** bytes on disk */
  size: number;
  created_at: number;
  /** 0 for never */
  pushed_at: number;
  clone_url: string;
  clone_command: string;
  /** it is made at the first clone or push */
  folder: string;
}

/** Resolution is what the operator does about a report. */
export interface Resolution {
  id: string;
  /** Decision is dismiss, delete, timeout or ban. */
  decision: "delete" | "kick" | "ban" | "timeout" | "dismiss" | "escalate";
  /** Seconds is null for a ban without end. */
  seconds: number | null;
  /** Reason is shown to those whom the notices reach. */
  reason: string;
}

/** Restored says what came back. */
export interface Restored {
  /** MadeAt is when the backup or snapshot was made. */
  made_at: number;
  /** SetAside is the folder that has what was replaced, or "". */
  set_aside: string;
  /** AccessLost means that nothing said who could enter before the restore, so bans and removals since MadeAt are undone. */
  access_lost: boolean;
  /** Notes are whatever else the operator should know. */
  notes?: string[];
  /** Missing names the files that an incomplete backup lacked. */
  missing?: string[];
  /** Running means that the relay has started on it. Problem is why it failed to, or nil. */
  running: boolean;
  problem: Problem | null;
}

/** Restriction is a ban or a timeout that is in force. */
export interface Restriction {
  pubkey: string;
  npub: string;
  /** Name is from the key's profile, or "". */
  name: string;
  /** Until is null for a ban without end. */
  until: number | null;
  reason: string;
}

/** Retention is for how many days messages are kept; 0 is for ever. */
export interface Retention {
  /** Days holds for DMs, and for the channels that are not listed. */
  days: number;
  channels: ChannelRetention[];
}

/** RetentionChange is for a channel, or without one for the community. */
export interface RetentionChange {
  channel: string;
  /** Days is 0 for ever. Without it, a channel follows the community. */
  days?: number | null;
}

/** RoleChange gives a member the role owner, admin, member or guest. */
export interface RoleChange {
  key: string;
  role: string;
}

/** Run is one run of a workflow. */
export interface Run {
  id: string;
  status: "pending" | "running" | "waiting_approval" | "completed" | "failed" | "cancelled" | "skipped";
  /** Origin is the name of a trigger, or "manual". */
  origin: string;
  created_at: number;
  error: string;
  steps: StepTrace[];
  /** Approval is what it waits for, or null. */
  approval: Approval | null;
  /** Question is the last that it asked, or "". It stays once the run has ended. */
  question: string;
  answer: "granted" | "denied" | "expired" | "";
}

/** Saved answers a call that may have made a webhook's secret. If it made none, only the ID is set. Nothing else ever returns a secret. */
export interface Saved {
  id: string;
  url: string;
  secret: string;
  /** Curl is a command for a POSIX shell that posts a message. */
  curl: string;
  /** GitHubStep does the same in GitHub Actions, with the secret as SKEP_WEBHOOK_SECRET. */
  github_step: string;
  /** SlackURL and DiscordURL hold the secret, for senders that take only one of those services' URLs. */
  slack_url: string;
  discord_url: string;
  /** Public says whether the community has an address that a cloud service could reach. */
  public: boolean;
}

/** SavedBackup is an archive that was stored. One that a browser downloaded has no path. */
export interface SavedBackup {
  path: string;
  size: number;
}

/** Scopes is what a key may do, member or not. */
export interface Scopes {
  /** Scopes is null for everything, and empty for nothing. */
  scopes: string[] | null;
  /** Unknown repeats those of them that this Skep does not know. */
  unknown?: string[];
}

/** ScopesChange narrows a key. */
export interface ScopesChange {
  key: string;
  /** Scopes is null for everything. An item may hold several, separated by commas. */
  scopes: string[] | null;
  /** Unknown is ignored, so that a reply can be sent back. */
  unknown?: string[];
}

/** SecureAddresses are the ways in from the internet. One that is off is null. */
export interface SecureAddresses {
  tailscale: State | null;
  domain: State | null;
}

/** Selection is what to export. The zero value is every event. */
export interface Selection {
  /** an id or a name */
  channel: string;
  since: number;
  /** Author is a key or a name. The other keys that the person had count too. */
  author: string;
  /** Format is "jsonl", "messages", "csv", "md" for a channel's transcript, or in a whole export "zip". The default is "jsonl", but "zip" for an author's whole export. */
  format: string;
  /** After is the "next" of the page before. */
  after: Cursor | null;
}

/** Session holds the token for a browser's Authorization header. */
export interface Session {
  bearer: string;
}

/** Setting is a setting and its value in force. */
export interface Setting {
  name: string;
  type: "bool" | "int" | "string" | "list";
  value: boolean | number | string | string[] | null;
  default: boolean | number | string | string[] | null;
  help: string;
  /** PinnedBy is the flag or variable that decides the value, if one does. */
  pinned_by: string;
  /** Secret means that Value is masked. */
  secret: boolean;
  /** Reopens means that a change makes clients reconnect. */
  reopens: boolean;
  /** The rest say how the console shows it; see settings.Setting. */
  label: string;
  group: string;
  position: number;
  warning: string;
  choices: string[];
}

/** Setup holds the answers to the first run's questions. An answer that is left out changes nothing. */
export interface Setup {
  name: string;
  owner: string;
  agents_via_owner: boolean | null;
}

/** ShareAnswer says whether to share on a network. */
export interface ShareAnswer {
  /** Network is an interface or a network's ID, or "" for this network. */
  network: string;
  shared: boolean;
}

/** Sharing is where the relay is shared or, while it is stopped, where it will be. */
export interface Sharing {
  /** Shared means on at least one network. */
  shared: boolean;
  /** Asking means that the first of Networks is new, or unknown, to an operator who shares elsewhere. */
  asking: boolean;
  /** Name is the .local name, or "" while none is announced. */
  name: string;
  /** Reached means that another computer has connected at a present address. */
  reached: boolean;
  /** Networks holds those that the computer is on, the best first. */
  networks: Network[];
  /** Remembered holds the operator's answers, by network ID. */
  remembered: Record<string, boolean>;
  /** Problems says in whole sentences what does not work. */
  problems: string[];
  tailscale: State | null;
  domain: State | null;
  /** Reach is the widest of the three choices that is in force. */
  reach: "computer" | "network" | "anywhere";
  /** TailnetOnly is the setting that keeps Tailscale's address from the internet. */
  tailnet_only: boolean;
  /** Everywhere is the setting lan, which outranks the answer for each network. */
  everywhere: boolean;
  /** ListensWidely means that the setting listen lets others connect, shared or not. */
  listens_widely: boolean;
  /** Encrypted means that the relay serves TLS itself. */
  encrypted: boolean;
  keep_awake: boolean;
  port: number;
  /** URL is the community's preferred address. */
  url: string;
}

/** SignIn holds the token of a console link. */
export interface SignIn {
  token: string;
}

/** SinceVersion is the version that the caller last heard of. */
export interface SinceVersion {
  since: string;
}

/** SlackExport is the zip of an export. */
export interface SlackExport {
  /** Preview only counts what would be added. */
  preview: boolean;
  /** Size only scales the progress. */
  size: number;
}

/** SlackFile is an export for the window to read. */
export interface SlackFile {
  path: string;
  preview: boolean;
}

/** SlackReport is what an import has added, or in a preview what it would. */
export interface SlackReport {
  /** People counts those in the export who can get a link. Bots and deactivated people do not. */
  people: number;
  public_channels: number;
  private_channels: number;
  dms: number;
  messages: number;
  /** A preview does not count these three. */
  reactions: number;
  pins: number;
  edits: number;
  /** Expired counts those of the messages that are older than the retention, which deletes them once they are here. */
  expired: number;
  /** Known counts the messages that an earlier import has brought. */
  known: number;
  /** Skipped says what could not be imported and why, up to 50 times. */
  skipped: string[];
}

/** Snapshot is a copy of the database: a file whose name holds its time and reason, or one in a folder that is laid out like a data folder. Path and Size are the database's. */
export interface Snapshot {
  name: string;
  path: string;
  reason: "daily" | "upgrade" | "manual" | "named" | "set-aside" | "saved";
  taken_at: number;
  size: number;
  /** Whole means that it has the files and the repositories too. */
  whole: boolean;
}

/** Started names a run that was queued. */
export interface Started {
  run_id: string;
}

/** State is how far a way in has come. */
export interface State {
  /** URL is its address. Once that has worked it stays, through restarts and outages. */
  url: string;
  /** Ready means that it answers there now. */
  ready: boolean;
  /** Step is what it waits for or, if it is ready, what will stop it. It is null if there is neither. */
  step: Step | null;
}

/** Status is what runs and who can reach it. What is in the database is left empty while a Problem stands in the way. */
export interface Status {
  state: "starting" | "running" | "stopped";
  problem: Problem | null;
  setup_done: boolean;
  version: string;
  data_dir: string;
  key_store: "keychain" | "file" | "";
  key_location: string;
  name: string;
  open: boolean;
  agents_via_owner: boolean;
  allowlist: boolean;
  /** WhoGetsIn says in a sentence what the three above come to. */
  who_gets_in: string;
  /** AccessKnown is false, and the four above say nothing, while the settings cannot be read. */
  access_known: boolean;
  url: string;
  http_url: string;
  metrics_url: string;
  listen: string[];
  started_at: number;
  /** Shared means that other computers can connect. NewNetwork means that they cannot here until the operator says so. */
  shared: boolean;
  new_network: boolean;
  relay_pubkey: string;
  host_pubkey: string;
  owner_pubkey: string;
  owner_npub: string;
  members: number;
  connections: number;
  notices: string[];
}

/** Step is something that stands between a way in and its guests. */
export interface Step {
  /** Cause and Fix are whole sentences. With no Fix, it passes by itself. */
  cause: string;
  fix: string;
  /** Link is the page where the fix is made, if there is one, and Label names its button. */
  link: string;
  label: string;
  /** Secret means that whoever holds the link can take the device, so it goes into no log or report. */
  secret: boolean;
}

/** StepTrace is what became of a step. */
export interface StepTrace {
  id: string;
  action: "send_message" | "send_dm" | "set_channel_topic" | "add_reaction" | "call_webhook" | "request_approval" | "delay";
  status: "pending" | "running" | "waiting_approval" | "completed" | "failed" | "cancelled" | "skipped";
  /** a few words, fit for the channel's readers */
  detail: string;
}

/** StoredFile is an uploaded file. */
export interface StoredFile {
  url: string;
  sha256: string;
  size: number;
  type: string;
  uploaded: number;
  dim?: string;
  blurhash?: string;
  thumb?: string;
  duration?: number;
  /** Filename is from the first message that named the file, or "". */
  filename: string;
  uploader: Person;
}

/** Template is a webhook's message, to try. An empty one posts what the caller says. */
export interface Template {
  id: string;
  text: string;
}

/** TemplatePreview is a template, tried on a webhook's last calls. */
export interface TemplatePreview {
  calls: Call[];
  /** YAML is the webhook's definition with the template as its first message, or "" if it sends none. */
  yaml: string;
}

/** TicketLink is a new ticket, and the only place where its code ever appears. */
export interface TicketLink {
  url: string;
  expires_at: number;
}

/** Verification says that the audit log is whole. */
export interface Verification {
  entries: number;
  /** Checkpoint names the last entry and its hash. Kept elsewhere, it shows later whether the log was cut short or written anew. */
  checkpoint: string;
}

/** WholeExport is a selection, and where to take it from. */
export interface WholeExport {
  /** an id or a name */
  channel: string;
  since: number;
  /** Author is a key or a name. The other keys that the person had count too. */
  author: string;
  /** Format is "jsonl", "messages", "csv", "md" for a channel's transcript, or in a whole export "zip". The default is "jsonl", but "zip" for an author's whole export. */
  format: string;
  /** After is the "next" of the page before. */
  after: Cursor | null;
  /** From is a name as RestoreSnapshot takes it, or "" for the relay as it is now. */
  from: string;
}

/** Workflow is a workflow, without any secret. A webhook is one with a URL. */
export interface Workflow {
  id: string;
  name: string;
  trigger: "message_posted" | "reaction_added" | "diff_posted" | "schedule" | "webhook";
  channel_id: string;
  channel_name: string;
  owner: Person;
  state: "active" | "disabled" | "no_authority" | "archived";
  /** Reason says why it is not active, as a clause. */
  reason: string;
  /** Enabled is the operator's switch; the YAML has one of its own. */
  enabled: boolean;
  url: string;
  yaml: string;
  last_run_at: number | null;
  last_run_status: "pending" | "running" | "waiting_approval" | "completed" | "failed" | "cancelled" | "skipped" | "";
  /** SecretInURLAt is when a caller last sent ?secret=, since the last rotation. */
  secret_in_url_at: number | null;
  next_times: number[];
  /** Template is that of the first message that it sends, or "". */
  template: string;
  /** Timezone is that of its schedule, or "". */
  timezone: string;
  /** Warnings say, as clauses, where it does not do what its YAML says. */
  warnings: string[];
  /** Waiting counts the runs that wait for an approval. */
  waiting: number;
}

/** WorkflowEdit is a workflow's next text. */
export interface WorkflowEdit {
  id: string;
  yaml: string;
  /** Replaces, if it is given, is the text that the caller last saw. The edit is refused if that has changed. */
  replaces: string;
}

/** WorkflowSwitch turns a workflow on or off. */
export interface WorkflowSwitch {
  id: string;
  enabled: boolean;
}
