vars:
  foe: {type: entity}
  at: [0, 0]
  n: 0
  tide: {default: 0, scope: shared}
  mode: {default: passive, values: [passive, aggressive]}
  late: {default: pasive, values: [passive]} ### "pasive" is not among the values of $late (did you mean "passive"?)
  size: {type: int, values: [1, 2]} ### "values" is for a symbol
root:
  parallel:
    - check: $mode == pasive ### (did you mean "passive"?)
    - check: '"calm" != $mode' ### "calm" is not among the values of $mode, which are aggressive, passive
    - check: $mode in [passive, Agressive] ### (did you mean "aggressive"?)
    - set: {mode: "$n > 0 ? passive : angry"} ### "angry" is not among
    - {subtree: stand, with: {how: wrong}} ### "wrong" is not among the values of $how
    - {subtree: stand, bind: {how: wrong}} ### "wrong" is not among the values of $how
    - {subtree: stand, bind: {hwo: tall}} ### unknown parameter of stand "hwo" (did you mean "how"?)
    - {subtree: stand, bind: {how: $n}} ### how takes a symbol, but "$n" is an int
    - check: has(1) ### has takes a component
    - check: has($n.Stunned) ### "has" does not take (int)
    - check: resource(Weather.Night) ### resource takes the name of a resource
    - check: len($at) > 0 ### for a vector, write length
    - check: lenght($at) > 0 ### unknown function "lenght" (did you mean "length"?)
    - check: $at[0] > 0 ### only an array or a slice
    - check: $n in [1, $n] ### takes a list of constants, and $n is none
    - check: $n in Bag.Items ### takes a list of constants
    - check: $n in [one] ### "in" does not take (int, symbol)
    - check: curve($n, [[1, 0], [0, 1]]) > 0 ### from left to right
    - check: curve($n, [0, 1]) > 0 ### a point of a curve is two constant numbers
    - wait: $n * 2 ### wait takes a duration, but "$n * 2" is an int
    - wait: 1s-3s ### want a duration such as 2s
    - wait: min(1s, 2 ### it ends too early
    - {resumable: forevr, do: {action: A}} ### want a duration or forever, not "forevr" (did you mean "forever"?)
    - {action: A, with: {to: 1}, bind: {to: Pos}} ### "to" is given twice
    - {wait: 1s, bind: {to: Pos}} ### wait has no key "bind"
    - {for_each: Route.Points, do: {action: A}} ### for_each needs "as"
    - {for_each: "[1, 2]", as: $n, do: {action: A}} ### takes an array or a slice
    - {for_each: Route.Points, as: $tide, do: {action: A}} ### cannot take a shared variable
    - {best: Senses.Visible, as: $fo, by: 1} ### unknown variable "fo" (did you mean "foe"?)
    - {best: Senses.Visible, as: $foe} ### best needs "by"
    - {best: Senses.Visible, as: $foe, by: 1, where: $n} ### where takes a bool
    - {service: {action: A}, do: {action: B}} ### service needs "every"
    - {restart_on: null, do: {action: A}} ### restart_on needs an expression
    - {run: $n} ### run takes a symbol
    - {guard: {run: other}, do: {action: A}} ### run cannot stand in a guard's test
    - {switch: $n} ### needs one or more children under "cases"
    - {switch: $at, cases: [{action: A}]} ### switch cannot take a vector
    - {action: A, case: 1} ### "case" is for the children of a switch
    - switch: $n
      cases:
        - {case: 1, action: A}
        - {case: [2, 1.0], action: A} ### the case 1 is repeated; the other is at
        - {case: one, action: A} ### want a whole number
        - {case: [], action: A} ### case takes a constant
        - {case: $n, action: A} ### takes only a constant
        - {action: A} ### only the last child of a switch may have no "case"
        - {action: A}
    - {switch: $mode, cases: [{case: pasive, action: A}]} ### (did you mean "passive"?)
    - {switch: $mode, cases: {passive: {action: A}}} ### cases takes a list of nodes
    - {switch: $mode, cases: [{case: passive, do: {action: A}}, {action: B}]} ### "case" stands beside it
    - {repeat: Forevr, do: {action: A}} ### (did you mean "forever"?)
    - {swich: $n, cases: [{case: 1, action: A}]} ### unknown kind "swich" (did you mean "switch"?)
    - {action: A, disabled: maybe} ### want true or false
    - {invert: {action: A, disabled: true}} ### its invert cannot do without it
    - {guard: {check: true, disabled: true}, do: {action: A}} ### its guard cannot do without it
    - {sequence: [{action: A, disabled: true}]} ### all children of this sequence are disabled
---
name: stand
params:
  how: {default: tall, values: [tall, low]}
root: {check: $how == low}
---
name: gone
root: {action: A, disabled: true} ### the root of "gone" is disabled
