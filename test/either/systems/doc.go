// Package systems stands for the public package systems in a test. See package either.
package systems
