name: caller
include: [missing.bt.yaml] ### cannot include "missing.bt.yaml"
vars: {n: 0, alarm: {type: int, scope: shared}}
root:
  sequence:
    - subtree: calee ### unknown tree "calee" (did you mean "callee"?)
    - subtree: callee ### callee needs the parameter "pause"
    - {subtree: callee, with: {pause: 1s, puase: 1s}} ### (did you mean "pause"?)
    - {subtree: callee, with: {pause: $n}} ### "pause" takes a duration, but $n is an int
    - {subtree: callee, with: {pause: 5}} ### needs a unit
    - {subtree: callee, with: {pause: 1s, result: $n}} ### "result" takes a float, but $n is an int
---
name: callee
params:
  pause: {type: duration}
  result: {type: float, out: true}
vars:
  alarm: {type: bool, scope: shared} ### declared with another type, default or scope
root:
  sequence:
    - set: {result: 1, alarm: true}
    - {subtree: writer, with: {given: $pause}}
---
name: writer
params: {given: 1s}
root:
  set: {given: 2s} ### needs "out: true" to be written
---
name: a
root: {subtree: b}
---
name: b
root: {invert: {subtree: a}} ### the cycle a -> b -> a
---
name: b ### two trees are named "b"
root: {action: A}
---
name: rootless ### has no root
---
name: twice
params: {x: 1}
vars: {x: 2} ### "x" is declared twice
rooot: {action: A} ### (did you mean "root"?)
---
name: bare
action: A ### nodes stand under the key "root"
