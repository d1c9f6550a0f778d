package redact

import (
	"strings"

	"github.com/yore/yore/internal/lazy"
)

var (
	email = lazy.Regexp(`[\pL\d._%+-]+@[\pL\d-]+(?:\.[\pL\d-]+)*\.\pL{2,}(?::[\w~/])?`)
	// number matches a whole run of digits with what clings to it, so that no part of an id passes for a number.
	number = lazy.Regexp(`[\w+(.-]*\d(?:[\w.-]*\w)?(?:(?:\) ?| \(?)\d(?:[\w.-]*\w)?)*`)
	phone  = lazy.Regexp(`^(?:\+[1-9](?:[ .()-]{0,2}\d){7,14}|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}|` +
		`0\d{2,4} \d{3,4} ?\d{3,4})\b`)
	card = lazy.Regexp(`^[2-6]\d{3}(?:(?:[ -]?\d{4}){3}|[ -]?\d{6}[ -]?\d{4,5})\b`)
)

func replacePersonal(s string) string {
	if strings.Contains(s, "@") {
		s = email().ReplaceAllStringFunc(s, func(address string) string {
			remote := strings.Contains(address, ":") || strings.HasPrefix(address, "git@")
			if remote || strings.HasSuffix(address, ".png") {
				return address // a remote path, or an image such as logo@2x.png
			}
			return Mark
		})
	}
	if has(s, isDigit) {
		s = number().ReplaceAllStringFunc(s, replaceNumbers)
	}
	return s
}

// replaceNumbers redacts the phone and card numbers in a run of numbers.
func replaceNumbers(run string) string {
	var out strings.Builder
	for run != "" {
		n := len(phone().FindString(run))
		if digits := card().FindString(run); digits != "" && passesLuhn(digits) {
			n = len(digits)
		}
		if n > 0 && !strings.HasPrefix(run[n:], "-") {
			out.WriteString(Mark)
		} else {
			n = 1
			if run[0] != '(' {
				n = min(skip(run, 0, func(c byte) bool { return c != ' ' })+1, len(run))
			}
			out.WriteString(run[:n])
		}
		run = run[n:]
	}
	return out.String()
}

func passesLuhn(number string) bool {
	sum, double := 0, false
	for i := len(number) - 1; i >= 0; i-- {
		if isDigit(number[i]) {
			digit := int(number[i] - '0')
			if double {
				digit = digit*2%10 + digit/5
			}
			sum, double = sum+digit, !double
		}
	}
	return sum%10 == 0
}
