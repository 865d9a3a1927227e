package control

import (
	"context"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/moderation"
	"github.com/skep-relay/skep/relay/feature/ticket"
)

// What follows serves only the tests that do not call package api yet.

// Aliases of its types.
type (
	State         = api.State
	Status        = api.Status
	Setup         = api.Setup
	Activity      = api.Activity
	Online        = api.Online
	Setting       = api.Setting
	Person        = api.Person
	Member        = api.Member
	NewMember     = api.NewMember
	Dependents    = api.Dependents
	Named         = api.Named
	Scopes        = api.Scopes
	Agent         = api.Agent
	AgentTerms    = api.AgentTerms
	NewAgent      = api.NewAgent
	AddedAgent    = api.AddedAgent
	Invite        = api.Invite
	Policy        = api.Policy
	Acceptance    = api.Acceptance
	Channel       = api.Channel
	NewChannel    = api.NewChannel
	ChannelMember = api.ChannelMember
	Restriction   = api.Restriction
	Penalty       = api.Penalty
	Report        = api.Report
	Feedback      = api.Feedback
	AuditEntry    = api.AuditEntry
	Verification  = api.Verification
	Community     = api.Community
	NewCommunity  = api.NewCommunity
	Icon          = api.Icon
	Sharing       = api.Sharing
	ShareAnswer   = api.ShareAnswer
	Host          = api.Host
	NewHost       = api.NewHost
	Workflow      = api.Workflow
	NewWebhook    = api.NewWebhook
	Saved         = api.Saved
	Checked       = api.Checked
	Run           = api.Run
	Approval      = api.Approval
	Started       = api.Started
	File          = api.File
	FileUsage     = api.FileUsage
	Git           = api.Git
	Repository    = api.Repository
	NewRepository = api.NewRepository
	Backups       = api.Backups
	RelayKey      = api.RelayKey
	HostKey       = api.HostKey
	Selection     = api.Selection
	ConsoleLink   = api.ConsoleLink
	Resolution    = api.Resolution
	Decision      = api.Decision
	Error         = api.Error
)

// Aliases of its constants.
const (
	Prefix   = api.Prefix
	Starting = api.Starting
	Running  = api.Running
	Stopped  = api.Stopped
)

func (c *Client) Status(ctx context.Context) (Status, error) {
	return api.GetStatus.Call(ctx, c, nil)
}

func (c *Client) Setup(ctx context.Context, in Setup) (Status, error) {
	return api.SetUp.Call(ctx, c, in)
}

func (c *Client) Activity(ctx context.Context) (Activity, error) {
	return api.GetActivity.Call(ctx, c, nil)
}

func (c *Client) Settings(ctx context.Context) ([]Setting, error) {
	return api.ListSettings.Call(ctx, c, nil)
}

func (c *Client) ChangeSettings(ctx context.Context, changes map[string]any) ([]Setting, error) {
	return api.ChangeSettings.Call(ctx, c, changes)
}

func (c *Client) Attention(ctx context.Context) ([]doctor.Finding, error) {
	return api.ListAttention.Call(ctx, c, nil)
}

func (c *Client) Doctor(ctx context.Context) ([]doctor.Finding, error) {
	return api.RunDoctor.Call(ctx, c, nil)
}

func (c *Client) DoorLog(ctx context.Context) ([]doctor.Refusals, error) {
	return api.GetDoorLog.Call(ctx, c, nil)
}

func (c *Client) ClearDoorLog(ctx context.Context) error {
	return api.ClearDoorLog.Do(ctx, c, nil)
}

func (c *Client) Members(ctx context.Context) ([]Member, error) {
	return api.ListMembers.Call(ctx, c, nil)
}

func (c *Client) AddMember(ctx context.Context, in NewMember) (Member, error) {
	return api.AddMember.Call(ctx, c, in)
}

func (c *Client) SetRole(ctx context.Context, key, role string) (Member, error) {
	return api.SetRole.Call(ctx, c, api.RoleChange{Key: key, Role: role})
}

func (c *Client) Pause(ctx context.Context, key string, paused bool) (Person, error) {
	return api.SetPaused.Call(ctx, c, api.PauseChange{Key: key, Paused: paused})
}

func (c *Client) Dependents(ctx context.Context, key string) (Dependents, error) {
	return api.ListDependents.Call(ctx, c, api.ByKey{Key: key})
}

func (c *Client) RemoveMember(ctx context.Context, key string) error {
	return api.RemoveMember.Do(ctx, c, api.Removal{Key: key})
}

func (c *Client) Scopes(ctx context.Context, key string) (Scopes, error) {
	return api.GetScopes.Call(ctx, c, api.ByKey{Key: key})
}

func (c *Client) SetScopes(ctx context.Context, key string, scopes []string) (Scopes, error) {
	return api.SetScopes.Call(ctx, c, api.ScopesChange{Key: key, Scopes: scopes})
}

func (c *Client) Allowlist(ctx context.Context) ([]Person, error) {
	return api.ListAllowed.Call(ctx, c, nil)
}

func (c *Client) Allow(ctx context.Context, key string) (Person, error) {
	return api.Allow.Call(ctx, c, api.NewAllowed{Key: key})
}

func (c *Client) Disallow(ctx context.Context, key string) error {
	return api.Disallow.Do(ctx, c, api.ByKey{Key: key})
}

func (c *Client) Agents(ctx context.Context) ([]Agent, error) {
	return api.ListAgents.Call(ctx, c, nil)
}

func (c *Client) AddAgent(ctx context.Context, in NewAgent) (AddedAgent, error) {
	return api.AddAgent.Call(ctx, c, in)
}

func (c *Client) RemoveAgent(ctx context.Context, key string) error {
	return api.RemoveAgent.Do(ctx, c, api.ByKey{Key: key})
}

func (c *Client) Invites(ctx context.Context) ([]Invite, error) {
	return api.ListInvites.Call(ctx, c, nil)
}

func (c *Client) CreateInvite(ctx context.Context, terms invite.Terms) (invite.Minted, error) {
	return api.CreateInvite.Call(ctx, c, api.NewInvite{Terms: terms})
}

func (c *Client) RevokeInvite(ctx context.Context, id string) error {
	return api.RevokeInvite.Do(ctx, c, api.ByID{ID: id})
}

func (c *Client) ChatLink(ctx context.Context) (ticket.Link, error) {
	return api.CreateChatLink.Call(ctx, c, nil)
}

func (c *Client) RejoinLink(ctx context.Context, key string) (ticket.Link, error) {
	return api.CreateRejoinLink.Call(ctx, c, api.ByKey{Key: key})
}

func (c *Client) Policy(ctx context.Context) (Policy, error) {
	return api.GetPolicy.Call(ctx, c, nil)
}

func (c *Client) SetPolicy(ctx context.Context, policy Policy) (Policy, error) {
	return api.SetPolicy.Call(ctx, c, policy)
}

func (c *Client) ClearPolicy(ctx context.Context) error {
	return api.ClearPolicy.Do(ctx, c, nil)
}

func (c *Client) Acceptances(ctx context.Context) ([]Acceptance, error) {
	return api.ListAcceptances.Call(ctx, c, nil)
}

func (c *Client) Channels(ctx context.Context) ([]Channel, error) {
	return api.ListChannels.Call(ctx, c, nil)
}

func (c *Client) CreateChannel(ctx context.Context, in NewChannel) (Channel, error) {
	return api.CreateChannel.Call(ctx, c, in)
}

func (c *Client) SetArchived(ctx context.Context, nameOrID string, archived bool) (Channel, error) {
	return api.SetArchived.Call(ctx, c, api.ArchiveChange{Channel: nameOrID, Archived: archived})
}

func (c *Client) ChannelMembers(ctx context.Context, nameOrID string) ([]ChannelMember, error) {
	return api.ListChannelMembers.Call(ctx, c, api.ByChannel{Channel: nameOrID})
}

func (c *Client) AddToChannel(ctx context.Context, nameOrID, key, role string) (Channel, error) {
	return api.AddToChannel.Call(ctx, c, api.ChannelRole{Channel: nameOrID, Key: key, Role: role})
}

func (c *Client) RemoveFromChannel(ctx context.Context, nameOrID, key string) (Channel, error) {
	return api.RemoveFromChannel.Call(ctx, c, api.ChannelKey{Channel: nameOrID, Key: key})
}

func (c *Client) Reports(ctx context.Context, status moderation.Status) ([]Report, error) {
	return api.ListReports.Call(ctx, c, api.ReportQuery{Status: status})
}

func (c *Client) ResolveReport(ctx context.Context, id string, resolution Resolution) error {
	resolution.ID = id
	return api.ResolveReport.Do(ctx, c, resolution)
}

func (c *Client) Feedback(ctx context.Context) ([]Feedback, error) {
	return api.ListFeedback.Call(ctx, c, nil)
}

func (c *Client) VerifyAudit(ctx context.Context, checkpoint string) (Verification, error) {
	return api.VerifyAudit.Call(ctx, c, api.AuditCheck{Checkpoint: checkpoint})
}

func (c *Client) Communities(ctx context.Context) ([]Community, error) {
	return api.ListCommunities.Call(ctx, c, nil)
}

func (c *Client) AddCommunity(ctx context.Context, in NewCommunity) (Community, error) {
	return api.AddCommunity.Call(ctx, c, in)
}

func (c *Client) SetID(ctx context.Context, idOrInvite string) (Community, error) {
	return api.SetID.Call(ctx, c, api.NewID{ID: idOrInvite})
}

func (c *Client) Rename(ctx context.Context, name string) error {
	return api.Rename.Do(ctx, c, api.NewName{Name: name})
}

func (c *Client) Icon(ctx context.Context) (Icon, error) {
	return api.GetIcon.Call(ctx, c, nil)
}

func (c *Client) SetIcon(ctx context.Context, icon string) error {
	return api.SetIcon.Do(ctx, c, api.Icon{Icon: icon})
}

func (c *Client) Sharing(ctx context.Context) (Sharing, error) {
	return api.GetSharing.Call(ctx, c, nil)
}

func (c *Client) Share(ctx context.Context, answer ShareAnswer) (Sharing, error) {
	return api.Share.Call(ctx, c, answer)
}

func (c *Client) TestAddress(ctx context.Context, address string) (doctor.Reach, error) {
	return api.TestAddress.Call(ctx, c, api.Address{URL: address})
}

func (c *Client) Hosts(ctx context.Context) ([]Host, error) {
	return api.ListHosts.Call(ctx, c, nil)
}

func (c *Client) AddHost(ctx context.Context, in NewHost) ([]Host, error) {
	return api.AddHost.Call(ctx, c, in)
}

func (c *Client) RemoveHost(ctx context.Context, host string) error {
	return api.RemoveHost.Do(ctx, c, api.ByHost{Host: host})
}

func (c *Client) Workflows(ctx context.Context) ([]Workflow, error) {
	return api.ListWorkflows.Call(ctx, c, nil)
}

func (c *Client) Workflow(ctx context.Context, id string) (Workflow, error) {
	return api.GetWorkflow.Call(ctx, c, api.ByID{ID: id})
}

func (c *Client) CreateWorkflow(ctx context.Context, channel, yaml string) (Saved, error) {
	return api.CreateWorkflow.Call(ctx, c, api.NewWorkflow{Channel: channel, YAML: yaml})
}

func (c *Client) EditWorkflow(ctx context.Context, id, yaml string) (Saved, error) {
	return api.EditWorkflow.Call(ctx, c, api.WorkflowEdit{ID: id, YAML: yaml})
}

func (c *Client) EnableWorkflow(ctx context.Context, id string, enabled bool) error {
	return api.EnableWorkflow.Do(ctx, c, api.WorkflowSwitch{ID: id, Enabled: enabled})
}

func (c *Client) TakeOverWorkflow(ctx context.Context, id string) error {
	return api.TakeOverWorkflow.Do(ctx, c, api.ByID{ID: id})
}

func (c *Client) DeleteWorkflow(ctx context.Context, id string) error {
	return api.DeleteWorkflow.Do(ctx, c, api.ByID{ID: id})
}

func (c *Client) CreateWebhook(ctx context.Context, in NewWebhook) (Saved, error) {
	return api.CreateWebhook.Call(ctx, c, in)
}

func (c *Client) RotateWebhook(ctx context.Context, id string) (Saved, error) {
	return api.RotateWebhook.Call(ctx, c, api.ByID{ID: id})
}

func (c *Client) TestWorkflow(ctx context.Context, id string) (Started, error) {
	return api.TestWorkflow.Call(ctx, c, api.ByID{ID: id})
}

func (c *Client) Runs(ctx context.Context, id string) ([]Run, error) {
	return api.ListRuns.Call(ctx, c, api.ByID{ID: id})
}

func (c *Client) Files(ctx context.Context, order media.Order, limit int) ([]File, error) {
	return api.ListFiles.Call(ctx, c, api.FileQuery{Sort: order, Limit: limit})
}

func (c *Client) FileUsage(ctx context.Context) (FileUsage, error) {
	return api.GetFileUsage.Call(ctx, c, nil)
}

func (c *Client) DeleteFile(ctx context.Context, sha256 string) error {
	return api.DeleteFile.Do(ctx, c, api.ByHash{SHA256: sha256})
}

func (c *Client) Git(ctx context.Context) (Git, error) {
	return api.GetGit.Call(ctx, c, nil)
}

func (c *Client) Repositories(ctx context.Context) ([]Repository, error) {
	return api.ListRepositories.Call(ctx, c, nil)
}

func (c *Client) CreateRepository(ctx context.Context, in NewRepository) (Repository, error) {
	return api.CreateRepository.Call(ctx, c, in)
}

func (c *Client) DeleteRepository(ctx context.Context, name string) error {
	return api.DeleteRepository.Do(ctx, c, api.ByName{Name: name})
}

func (c *Client) Backups(ctx context.Context) (Backups, error) {
	return api.ListBackups.Call(ctx, c, nil)
}

func (c *Client) Progress(ctx context.Context) (daemon.Progress, error) {
	return api.GetProgress.Call(ctx, c, nil)
}

func (c *Client) TakeSnapshot(ctx context.Context) (backup.Snapshot, error) {
	return api.TakeSnapshot.Call(ctx, c, nil)
}

func (c *Client) RestoreSnapshot(ctx context.Context, name string) (daemon.Restored, error) {
	return api.RestoreSnapshot.Call(ctx, c, api.ByName{Name: name})
}

func (c *Client) Repair(ctx context.Context) (daemon.Repaired, error) {
	return api.Repair.Call(ctx, c, nil)
}

func (c *Client) RotateRelayKey(ctx context.Context) (RelayKey, error) {
	return api.RotateRelayKey.Call(ctx, c, nil)
}

func (c *Client) RotateHostKey(ctx context.Context) (HostKey, error) {
	return api.RotateHostKey.Call(ctx, c, nil)
}

func (c *Client) ConsoleLink(ctx context.Context) (ConsoleLink, error) {
	return api.CreateConsoleLink.Call(ctx, c, nil)
}

func (c *Client) AwaitLaunch(ctx context.Context) error {
	return api.AwaitLaunch.Do(ctx, c, nil)
}

func (c *Client) RemoveAndHandOver(ctx context.Context, key, heir string) error {
	return api.RemoveMember.Do(ctx, c, api.Removal{Key: key, Heir: new(heir)})
}

func (c *Client) PauseAgents(ctx context.Context, paused bool) error {
	return api.ChangeSettings.Do(ctx, c, map[string]any{config.AgentsPaused.Name: paused})
}

func (c *Client) Impose(ctx context.Context, s moderation.Sanction, key string, p Penalty) (Restriction, error) {
	e := api.AddBan
	e.Path = "/" + s.Name + "s"
	return e.Call(ctx, c, api.NewRestriction{Key: key, Penalty: p})
}

func (c *Client) Restricted(ctx context.Context, s moderation.Sanction) ([]Restriction, error) {
	e := api.ListBans
	e.Path = "/" + s.Name + "s"
	return e.Call(ctx, c, nil)
}
