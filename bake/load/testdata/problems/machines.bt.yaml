machine: body ### unknown state "ded" (did you mean "dead"?)
any: [ded]
states:
  idle: {to: [wlak]} ### unknown state "wlak" (did you mean "walk"?)
  walk: {next: idle} ### has a "next" but no "duration"
  stun: {lock: 2} ### needs a unit
  dead: {finall: true} ### (did you mean "final"?)
  attack: ### unknown initial state
    initial: idle
    states:
      swing: {duration: -1s} ### negative lock or duration
  zombie:
    states:
      swing: {} ### two states are named "swing"
---
machine: empty ### has no states
