vars:
  rage: 0.0
  count: 0
  alarm: false
  home: [0, 0]
  prey: {type: entty} ### unknown type "entty" (did you mean "entity"?)
  rest: {type: duration, default: 3} ### needs a unit
  half: 0,5 ### has a comma
  nothing: ### needs a type or a default
  aim: {type: vec3, default: [1, 2]} ### a list of 2 is not a vec3
root:
  sequence:
    - check: ! $alarm ### tags are not allowed
    - check: &named ! $alarm ### tags are not allowed
    - action: !!str A ### tags are not allowed
    - {check: min($rage, 1) > 0} ### a comma ends the value "min($rage"
    - check: $rage + 1 ### check takes a bool, but "$rage + 1" is a float
    - check: $rage > true ### ">" does not take (float, bool)
    - check: $rage > 1s ### ">" does not take (float, duration)
    - check: $alram ### unknown variable "alram" (did you mean "alarm"?)
    - check: rage > 1 ### (did you mean "$rage"?)
    - check: $rage = 1 ### compare with "=="
    - check: $rage > 0,5 ### decimals take a point
    - check: $rage > ### it ends too early
    - check: $rage $count ### unexpected "$count"
    - check: $rage ** 2 > 1 ### there is no operator "**"
    - check: distanse($home, $home) > 1 ### (did you mean "distance"?)
    - check: abs(1, 2) > 1 ### "abs" does not take (int, int)
    - check: $home.Z > 1 ### a vec2 has no field "Z"
    - check: $rage.Health.HP > 1 ### a float has no field
    - check: Senses.V[0.5] > 1 ### an index is an int, not a float
    - set: {count: 1.5} ### count takes an int
    - set: {cuont: 1} ### (did you mean "count"?)
    - set: {} ### one or more assignments
    - set: {rage: 1, $rage: 2} ### "rage" is given twice
