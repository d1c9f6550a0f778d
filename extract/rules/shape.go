package rules

import (
	"slices"
	"strings"
)

// isCode reports whether s is spelled as a piece of a program is, not as a product.
func isCode(s string) bool {
	_, ending, dotted := strings.Cut(s, ".")
	product := !dotted || strings.Trim(ending, "0123456789.x") == "" ||
		strings.Contains(" js io net dev com ai sh ", " "+strings.ToLower(ending)+" ")
	return !product || strings.ContainsAny(s, "_()[]{}<>=*") || strings.HasPrefix(s, "-")
}

// typeEndings are how the names of classes and components end, and those of products seldom do.
var typeEndings = []string{
	"Button", "Card", "Component", "Context", "Controller", "Dialog", "Error", "Exception", "Factory", "Handler",
	"Helper", "Impl", "List", "Modal", "Props", "Provider", "Test", "Util", "Utils", "View",
}

func isTypeName(s string) bool {
	return slices.ContainsFunc(typeEndings, func(ending string) bool {
		return s != ending && strings.HasSuffix(s, ending)
	})
}

func isCommitHash(s string) bool {
	return len(s) >= 7 && strings.Trim(s, "0123456789abcdef") == "" && strings.ContainsAny(s, "0123456789") &&
		strings.ContainsAny(s, "abcdef")
}

// isRegion recognises a cloud's region: eu-west-1, us-central1.
func isRegion(s string) bool {
	_, rest, ok := strings.Cut(s, "-")
	return ok && strings.Contains(" east west north south central northeast southeast ",
		" "+strings.TrimRight(rest, "-0123456789")+" ")
}
