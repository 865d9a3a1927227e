package definition

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/skep-relay/skep/relay/feature/workflow/condition"
	"github.com/skep-relay/skep/relay/feature/workflow/outbound"
	"github.com/skep-relay/skep/relay/feature/workflow/schedule"
	"github.com/skep-relay/skep/relay/feature/workflow/template"
)

var (
	stepID    = regexp.MustCompile(`^\w{1,64}$`)
	httpToken = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")
)

func (r *reader) definition(m mapping) *Definition {
	r.only(m, definitionKeys)

	d := &Definition{Enabled: true}
	name, ok := r.required(m, "name")
	d.Name = name
	if ok && strings.TrimSpace(name) == "" {
		r.invalid(m.at("name"), "name is required and must not be empty")
	}

	d.Description, _ = r.optional(m, "description")
	if node := m.values["enabled"]; node != nil && node.Decode(&d.Enabled) != nil {
		r.malformed(node, "`enabled` must be true or false")
	}
	if r.has(m, "trigger") {
		d.Trigger = r.trigger(r.mapping(m.at("trigger"), "`trigger`"))
	}
	if !r.has(m, "steps") {
		return d
	}

	switch steps := m.at("steps"); {
	case steps.Kind != yaml.SequenceNode:
		r.malformed(steps, "`steps` must be a list")
	case len(steps.Content) == 0:
		r.invalid(steps, "at least one step is required")
	case len(steps.Content) > MaxSteps:
		r.invalid(steps, "at most %d steps are allowed", MaxSteps)
	default:
		for _, node := range steps.Content {
			d.Steps = append(d.Steps, r.step(r.mapping(node, "a step")))
		}
	}

	return d
}

func (r *reader) trigger(m mapping) Trigger {
	on, ok := r.required(m, "on")
	t := Trigger{On: On(on)}
	r.on = t.On
	r.only(m, []string{"on"}, keysOf(triggerKeys, t.On))

	switch t.On {
	case MessagePosted, DiffPosted:
		t.Filter = r.condition(m, "filter")
	case ReactionAdded:
		if emoji, ok := r.optional(m, "emoji"); ok {
			t.Emoji = &emoji
		}
		t.Filter = r.reactionFilter(m)
	case Schedule:
		r.schedule(m, &t)
	case Webhook:
	default:
		if ok {
			r.malformed(m.at("on"), "unknown trigger `%s`, expected one of %s", on,
				"message_posted, reaction_added, diff_posted, schedule, webhook")
		}
	}

	return t
}

// reactionFilter lets a definition with a faulty one run, since it was stored when that key was ignored.
func (r *reader) reactionFilter(m mapping) *condition.Condition {
	sound := len(r.problems)
	filter := r.condition(m, "filter")
	if len(r.problems) == sound {
		return filter
	}

	r.ignored = append(r.ignored, r.problems[sound:]...)
	r.problems = r.problems[:sound]
	return nil
}

func (r *reader) schedule(m mapping, t *Trigger) {
	cron, hasCron := r.optional(m, "cron")
	interval, hasInterval := r.optional(m, "interval")
	switch {
	case hasCron && hasInterval:
		r.invalid(m.at("interval"), "schedule trigger cannot specify both 'cron' and 'interval'; use one or the other")
	case hasCron:
		r.cron(m, cron, t)
	case hasInterval:
		r.interval(m, interval, t)
	default:
		r.invalid(m.node, "schedule trigger requires either 'cron' or 'interval'")
	}
}

func (r *reader) interval(m mapping, text string, t *Trigger) {
	if node := m.values["timezone"]; node != nil {
		r.ignore(node, "`timezone` goes with `cron`, not with `interval`")
	}

	every, err := schedule.ParseDuration(text)
	if err != nil {
		r.invalid(m.at("interval"), "invalid interval %v", err)
	} else if every < time.Minute {
		r.invalid(m.at("interval"), "interval must be at least 60s (cron loop ticks every 60 seconds)")
	}

	t.Timing.Interval, t.Schedule = every, schedule.Every(every)
}

func (r *reader) cron(m mapping, expression string, t *Trigger) {
	zone := r.zone(m)
	ours, err := schedule.ParseCron(expression, zone)
	if err != nil {
		r.invalid(m.at("cron"), "invalid cron expression '%s': %v", expression, err)
		return
	}

	t.Timing = Timing{Cron: expression, Timezone: zone.String()}
	t.Schedule = ours

	buzz, err := schedule.ParseCron(schedule.AsBuzzReads(expression), time.UTC)
	if err != nil {
		return // Buzz refuses it, so it has no other meaning
	}
	if zone != time.UTC || !buzz.SameDays(ours) {
		t.BuzzSchedule = buzz
	}
}

func (r *reader) zone(m mapping) *time.Location {
	node := m.values["timezone"]
	if node == nil {
		return time.UTC
	}

	zone, err := schedule.ParseZone(node.Value)
	if err != nil {
		r.ignore(node, "invalid timezone %v", err)
		return time.UTC
	}
	return zone
}

func (r *reader) step(m mapping) Step {
	s := Step{ID: r.stepID(m), If: r.condition(m, "if")}
	action, ok := r.required(m, "action")
	s.Action = Action(action)
	r.only(m, stepKeys, keysOf(actionKeys, s.Action))

	switch s.Action {
	case SendMessage:
		s.Text = r.requiredTemplate(m, "text")
		s.Target = r.template(m, "channel")
		s.InThread = r.inThread(m)
	case SendDM:
		s.Target = r.requiredTemplate(m, "to")
		s.Text = r.requiredTemplate(m, "text")
	case SetChannelTopic:
		s.Text = r.requiredTemplate(m, "topic")
	case AddReaction:
		s.Text = r.requiredTemplate(m, "emoji")
	case CallWebhook:
		r.call(m, &s)
	case RequestApproval:
		s.Target = r.requiredTemplate(m, "from")
		s.Text = r.requiredTemplate(m, "message")
		s.Wait = r.wait(m, "timeout", 24*time.Hour)
	case Delay:
		r.has(m, "duration")
		s.Wait = r.wait(m, "duration", 0)
	default:
		if ok {
			r.malformed(m.at("action"), "unknown action `%s`, expected one of %s", action,
				"send_message, send_dm, set_channel_topic, add_reaction, call_webhook, request_approval, delay")
		}
	}

	r.declare(s)
	return s
}

func (r *reader) inThread(m mapping) (inThread bool) {
	node := m.values["reply_in_thread"]
	if node == nil {
		return false
	}

	if node.Decode(&inThread) != nil {
		r.ignore(node, "`reply_in_thread` must be true or false")
		return false
	}
	if inThread && !r.on.hasMessage() {
		r.ignore(node, "`reply_in_thread` needs a message to reply to, and a %s trigger has none", r.on)
		return false
	}
	return inThread
}

func (r *reader) stepID(m mapping) string {
	id, ok := r.required(m, "id")
	switch {
	case !ok:
	case strings.TrimSpace(id) == "":
		r.invalid(m.at("id"), "step id must not be empty")
	case !stepID.MatchString(id):
		r.invalid(m.at("id"), "step id '%s' is invalid: must contain only alphanumeric characters and underscores", id)
	case r.steps[id]:
		r.invalid(m.at("id"), "duplicate step id: %s", id)
	}

	return id
}

func (r *reader) wait(m mapping, key string, fallback time.Duration) time.Duration {
	text, ok := r.optional(m, key)
	if !ok {
		return fallback
	}

	wait, err := schedule.ParseDuration(text)
	if err != nil {
		r.invalid(m.at(key), "invalid %s %v", key, err)
	} else if wait > MaxWait {
		r.invalid(m.at(key), "%s must be at most %.0fh", key, MaxWait.Hours())
	}

	return wait
}

func (r *reader) call(m mapping, s *Step) {
	s.Target = r.requiredTemplate(m, "url")
	s.Text = r.template(m, "body")
	if address := strings.TrimSpace(string(s.Target)); m.values["url"] != nil && !mayBeHTTP(address) {
		r.invalid(m.at("url"), "url must be an http:// or https:// address")
	}

	method, _ := r.optional(m, "method")
	s.Method = cmp.Or(strings.ToUpper(strings.TrimSpace(method)), http.MethodPost)
	if !httpToken.MatchString(s.Method) {
		r.invalid(m.at("method"), "'%s' is not an HTTP method", method)
	}

	s.Timeout = outbound.Timeout
	if text, ok := r.optional(m, "timeout_secs"); ok {
		seconds, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			r.malformed(m.at("timeout_secs"), "`timeout_secs` must be a whole number")
		}
		s.Timeout = time.Duration(min(seconds, uint64(outbound.Timeout/time.Second))) * time.Second
	}

	if m.values["headers"] == nil {
		return
	}

	headers := r.mapping(m.at("headers"), "`headers`")
	s.Headers = map[string]template.Template{}
	for _, name := range slices.Sorted(maps.Keys(headers.values)) {
		if !httpToken.MatchString(name) {
			r.invalid(headers.at(name), "'%s' is not a header name", name)
		}
		s.Headers[name] = r.template(headers, name)
	}
}

// mayBeHTTP reports whether address is an HTTP URL, as far as its placeholders let one tell.
func mayBeHTTP(address string) bool {
	fixed, _, templated := strings.Cut(strings.ToLower(address), "{{")
	if templated {
		return fixed == "" || strings.HasPrefix(fixed, "http://") || strings.HasPrefix(fixed, "https://")
	}

	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	return u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}
