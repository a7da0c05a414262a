// Package faults tests what once gave a wrong result, lost data or leaked without an
// error, and what a live game needs of a system: claims, patches, intents by the run,
// and a look inside. It runs on both ECSs; see package either.
//
// Most tests tell one story in every way that must not change its outcome: with and
// without workers, in a called tree and under a parallel, and with a save, a rollback,
// a patch or a handover before each frame.
package faults
