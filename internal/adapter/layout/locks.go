package layout

import "strings"

// OutOfLocks reports whether a panic is the one with which both ECSs refuse a
// query when too many are open. Only its text tells.
func OutOfLocks(cause any) bool {
	text, _ := cause.(string)
	return strings.HasPrefix(text, "run out of the maximum of ")
}
