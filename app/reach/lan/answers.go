package lan

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/skep-relay/skep/app/host/datadir"
)

// FileName is the file in the data folder that remembers where to share.
const FileName = "networks.yaml"

// answers holds, by a network's ID, whether the operator wants to share there.
type answers map[string]bool

func readAnswers(path string) (answers, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, datadir.UnlessGone(err)
	}

	var read answers
	if err := yaml.Unmarshal(text, &read); err != nil {
		return nil, fmt.Errorf("%s is damaged; delete it to be asked again where to share: %w", path, err)
	}
	return read, nil
}

func (a answers) save(path string) error {
	text, err := yaml.Marshal(a)
	if err != nil {
		return err
	}
	return datadir.WriteFile(path, text)
}

func (a answers) anyYes() bool { return slices.Contains(slices.Collect(maps.Values(a)), true) }

// ErrNoNetwork is wrapped by the refusal of an answer for a network that is not there.
var ErrNoNetwork = errors.New("this computer is on no network")

// pick returns the IDs that an answer is for; see Sharer.Answer.
func (a answers) pick(present []Network, choice string, share bool) (ids []string, err error) {
	if _, remembered := a[choice]; remembered {
		return []string{choice}, nil
	}

	for i, n := range present {
		named := n.ID == choice || strings.EqualFold(n.Interface, choice)
		if named || choice == "" && (i == 0 && !n.Virtual || !share && a[n.ID]) {
			ids = append(ids, n.ID)
		}
	}

	switch {
	case len(ids) > 0 || choice == "" && !share:
		return ids, nil
	case choice != "":
		return nil, fmt.Errorf(`%w called %q; "skep share" lists them`, ErrNoNetwork, choice)
	}
	return nil, fmt.Errorf("%w that others could reach it by: join a Wi-Fi network or plug in a cable", ErrNoNetwork)
}
