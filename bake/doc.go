// Package bake turns authored trees and state machines into their baked form.
package bake
