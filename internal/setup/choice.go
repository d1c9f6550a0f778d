package setup

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/yore/yore/internal/config"
)

// Choose plans to give a setting a value in yore's own settings file, and leaves the file's other lines as they are.
func Choose(file string, setting config.Setting, value string) (*Plan, error) {
	if file == "" {
		return nil, errors.New("there is no place for the settings file: set YORE_CONFIG")
	}
	old := regexp.MustCompile(`(?m)^(\x{FEFF}?[ \t]*["']?` + setting.Key + `["']?[ \t]*=)[^\r\n]*`)
	set := func(text string, _ *fileRecord) (string, error) {
		if at := old.FindStringSubmatchIndex(text); at != nil {
			text = fmt.Sprintf("%s %q%s", text[:at[3]], value, text[at[1]:])
		} else {
			if text != "" && !strings.HasSuffix(text, "\n") {
				text += "\n"
			}
			text += fmt.Sprintf("%s = %q\n", setting.Key, value)
		}
		_, err := toml.Decode(text, new(map[string]any))
		return text, err
	}
	plan := &Plan{}
	return plan, plan.edit(part{path: file, what: "the setting " + setting.Key, shared: true}, set, &fileRecord{})
}
