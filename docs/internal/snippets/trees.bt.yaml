name: wolf
root:
  reactive_selector:
    - {guard: {condition: IsHurt}, do: {action: Dig}}
    - {action: WalkTo, with: {x: 3}}
---
name: biter
vars:
  prey: {type: entity}
root:
  sequence:
    - {action: FindWeakest, with: {found: $prey}}
    - action: Bite
      with: {prey: $prey}
      bind: {damage: "$prey.Health.HP < 10 ? 5 : 1"}
---
name: trader
vars:
  price: 0
root:
  name: trade
  sequence:
    - {action: MoveTo, with: {to: [3, 0]}}
    - timeout: 10s
      do: {action: Appraise, with: {item: pelt, price: $price}}
    - check: $price == 12
    - {name: rest, wait: 1s}
