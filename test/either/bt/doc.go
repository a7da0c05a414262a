// Package bt stands for the public package ecs in a test. See package either.
package bt
