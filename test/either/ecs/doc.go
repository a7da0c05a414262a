// Package ecs is arche, or with the build tag ark is Ark under arche's names, as
// far as the tests use them. See package either.
package ecs
