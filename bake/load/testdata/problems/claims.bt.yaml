name: claims
vars:
  spot: {type: entity}
  at: [0, 0]
  boss: {type: entity, scope: shared}
root:
  parallel:
    - {claim: A.B, as: $spot, do: {action: A}} ### claim needs "permit"
    - {claim: A.B, permit: p, do: {action: A}} ### claim needs "as"
    - {claim: A.B, permit: p, as: $spot} ### claim needs a child
    - {claim: $spot, permit: p, as: $spot, do: {action: A}} ### claim takes an array or a slice
    - {claim: A.B, permit: p, as: $at, do: {action: A}} ### cannot count permits per vector, and $at is a vec2
    - {claim: A.B, permit: p, as: $boss, do: {action: A}} ### cannot take a shared variable
    - {claim: A.B, permit: p, as: $spt, do: {action: A}} ### did you mean "spot"
    - {claim: A.B, permit: p, as: $spot, max: 0, do: {action: A}} ### max: want a number from 1
    - {claim: A.B, permit: p, as: $spot, max: [1, 2], do: {action: A}} ### want a single value
    - {guard: {claim: A.B, permit: p, as: $spot, do: {condition: C}}, do: {action: A}} ### claim cannot stand in a guard's test
    - {limit: 1, count: start, do: {action: A}} ### did you mean "starts"
    - {limit: [1, 2], do: {action: A}} ### want a single value
    - {repeat: [3, 2], do: {action: A}} ### repeat: the range is reversed; write the smaller number first
    - {repeat: 2-4, do: {action: A}} ### for a range, write [2, 4]
    - {retry: [0, 2], do: {action: A}} ### want a number from 1
    - {retry: [1, forever], do: {action: A}} ### forever
    - {timeout: [1s, 2s, 3s], do: {action: A}} ### timeout takes a duration, or a list of two
    - {guard: {condition: C}, every: [2s, 1s], do: {action: A}} ### every: the range is reversed
    - {cooldown: [1s, $spot], do: {action: A}} ### cooldown takes a duration, but $spot is an entity
---
name: melee
params: {damage: {type: int}, reach: 1.5}
root: {action: Hit, with: {damage: $damage, reach: $reach}}
---
name: a
like: mele ### unknown tree "mele" (did you mean "melee"?)
---
name: b
like: melee
with:
  damage: 1
  rech: 2 ### unknown parameter of melee "rech" (did you mean "reach"?)
---
{name: c, like: melee} ### melee needs the parameter "damage"
---
{name: d, like: melee, with: {damage: much}} ### the parameter "damage"
---
{name: e, like: melee, with: {damage: 1, reach: $far}} ### "like" takes constants
---
{name: f, like: melee, with: {damage: 1}, vars: {x: 1}} ### has its template's root, params and vars
---
{name: g, like: g} ### in the cycle g -> g
---
{name: h, with: {damage: 1}, root: {action: A}} ### takes "with" only beside "like"
---
{name: i, root: {subtree: j}} ### recursion
---
{name: j, like: i}
