// Package treetest stands for the public package treetest in a test. See package either.
package treetest
