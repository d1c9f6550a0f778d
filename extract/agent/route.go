package agent

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/internal/statedir"
)

// Patterns of the names of variables, in upper case.
const (
	// neutral variables have no say in where text goes.
	neutral = "HOME USER LOGNAME SHELL TERM TMPDIR TZ LANG LC_* XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS " +
		"USERPROFILE USERNAME HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA TEMP TMP SYSTEM* WINDIR COMSPEC PATHEXT PROGRAM* " +
		"AWS_EC2_METADATA_DISABLED METADATA_SERVER_DETECTION"
	// network variables steer any agent.
	network = "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS"
	secret  = "*KEY* *TOKEN* *SECRET* *PASS* *HEADERS*"
)

func matches(patterns, name string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		matched, _ := path.Match(pattern, strings.ToUpper(name))
		return matched
	})
}

// variables returns those of this process that match.
func variables(patterns string) map[string]string {
	found := map[string]string{}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value != "" && matches(patterns, name) {
			found[name] = value
		}
	}
	return found
}

// A Route is all in an environment that decides who gets an agent's text. Whoever starts yore brings an environment of
// their own, which may be meant for one project, while yore reads the text of all. So the agent gets only its route.
type Route struct {
	Command string            `json:"command"`
	Path    string            `json:"path"`
	Values  map[string]string `json:"values"`
	Secrets map[string]string `json:"secrets"` // as hashes: yore stores no key, and passes on only the same one
}

// Route returns the route that the agent has in this process's environment.
func (h Host) Route() Route {
	r := Route{Path: os.Getenv("PATH"), Values: map[string]string{}, Secrets: map[string]string{}}
	r.Command, _ = exec.LookPath(h.Name) // Open reports one that is missing
	settings, secrets := h.steering()
	for name, value := range variables(network + " " + settings + " " + secrets) {
		if matches(secret+" "+secrets, name) || strings.Contains(value, "://") && strings.ContainsAny(value, "@?") {
			r.Secrets[name] = hash(value)
		} else {
			r.Values[name] = value
		}
	}
	return r
}

func hash(value string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(value))) }

// Settings lists r's variables for the user to see, with the values of those that are no secret.
func (r Route) Settings() []string {
	settings := slices.Collect(maps.Keys(r.Secrets))
	for name, value := range r.Values {
		settings = append(settings, name+"="+value)
	}
	slices.Sort(settings)
	return settings
}

// Agree makes r the only route of the agent, for all processes with this [Config.StateDir].
func (h Host) Agree(stateDir string, r Route) error {
	return statedir.Folder(stateDir).Write("route-"+h.Name, r)
}

// A launch is the command of an agent and its whole environment, which is nil for that of this process.
type launch struct {
	command string
	environ []string
}

// launch fails rather than let text take a route that the user did not agree to.
func (m *Model) launch() (launch, error) {
	var agreed *Route
	if err := statedir.Folder(m.config.StateDir).Read("route-"+m.host.Name, &agreed); err != nil {
		return launch{}, llm.Unavailable("%v", err)
	}
	if agreed == nil {
		if !m.config.Unattended {
			return launch{command: m.host.Name}, nil
		}
		agreed = new(m.host.Route())
		if names := slices.Concat(slices.Sorted(maps.Keys(agreed.Values)), slices.Sorted(maps.Keys(agreed.Secrets))); len(names) > 0 {
			return launch{}, m.offRoute("the session that started the reading sets %s, which may be for its project alone", names[0])
		}
	}
	values := variables(neutral)
	maps.Copy(values, agreed.Values)
	values["PATH"] = agreed.Path + string(os.PathListSeparator) + os.Getenv("PATH")
	for _, name := range slices.Sorted(maps.Keys(agreed.Secrets)) {
		if values[name] = os.Getenv(name); hash(values[name]) != agreed.Secrets[name] {
			return launch{}, m.offRoute("where the reading was started, %s is not what it was at setup", name)
		}
	}
	l := launch{command: agreed.Command}
	if _, err := os.Stat(l.command); err != nil {
		l.command = m.host.Name // an upgrade has moved it
	}
	for name, value := range values {
		l.environ = append(l.environ, name+"="+value)
	}
	return l, nil
}

func (m *Model) offRoute(format, variable string) error {
	return llm.Unavailable("no text was sent, since "+format+": in a terminal that has the settings to use for all "+
		"projects, run yore setup --read-with %s", variable, m.host.Name)
}
