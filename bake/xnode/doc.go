// Package xnode reads the .asset files in which Unity saves xNode graphs.
//
// xNode fixes how nodes and links are stored, but not what they mean. The zero
// [Format] recognises the common conventions and reports what it assumed as
// notes; [ReadMapping] returns one that follows a project's own.
// docs/importing.md describes both.
package xnode
