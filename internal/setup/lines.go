package setup

import "strings"

// Lines returns the lines that an edit of settings takes out and puts in, without those that merely gain or lose a
// comma. It leaves out the files that are yore's alone.
func (c Change) Lines() (removed, added []string) {
	if !c.shared {
		return nil, nil
	}
	return linesBeyond(c.Before, c.After), linesBeyond(c.After, c.Before)
}

// linesBeyond returns the lines of text that other lacks.
func linesBeyond(text, other string) (lines []string) {
	const ending = ",\r\n"
	spare := map[string]int{}
	for line := range strings.Lines(other) {
		spare[strings.TrimRight(line, ending)]++
	}
	for line := range strings.Lines(text) {
		key := strings.TrimRight(line, ending)
		if spare[key]--; spare[key] < 0 {
			lines = append(lines, strings.TrimRight(line, "\r\n"))
		}
	}
	return lines
}
