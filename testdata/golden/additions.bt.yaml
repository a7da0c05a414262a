# Every node kind, setting and operation that needs version 2 of .btb. Its
# hashes and its .btb file are pinned, so this file must not change.
name: additions
vars:
  foe: {type: entity}
  at: [0, 0]
  i: 0
  loot: 0
  mode: {default: passive, values: [passive, aggressive]}
root:
  reactive_selector:
    - {guard: {check: has(Stunned)}, do: {always: running}}
    - guard: {check: has(Order)}
      do: {restart_on: Order.At, do: {action: MoveTo, bind: {to: Order.At}}}
    - guard: {best: Senses.Visible, as: $foe, where: $foe.Health.HP > 0, by: "-distance(Pos, $foe.Pos)"}
      every: 250ms
      do:
        switch: Gear.Weapon
        reactive: true
        cases:
          - {case: bow, action: Shoot, with: {target: $foe}}
          - {case: [sword, axe], action: Slash, with: {target: $foe}}
          - {action: Flee}
    - {on_signal: noise, as: $at, within: 5s, restart: true, do: {action: MoveTo, with: {to: $at}}}
    - guard: {check: alive(Needs.Seat)}
      do: {run: Needs.Seat.Smart.Tree, with: {found: $loot}, bind: {pause: Gear.Reload * 2}}
    - sequence:
        - {signal: noise, as: $at, within: 1s}
        - {wait_for: noise, as: $at}
        - check: has($foe.Stunned) or has(Senses.Enemy.Stunned) or target($foe.MemberOf) == target(MemberOf)
        - check: $mode in [passive, aggressive] and Gear.Weapon not in [fists] and not resource(Weather).Night
        - check: Gear.Weapon == bow and Senses.Enemy.Health.HP < 3 and now() > 1m
        - set:
            at: normalize(Route.Points[$i]) * length($at)
            i: floor(dot($at, Pos) + Route.Points[len(Route.Points) - 1].X)
            mode: aggressive
        - wait: [Gear.Reload, Gear.Reload * 2]
        - semaphore: seat
          per: Needs.Seat
          max: len(Senses.Visible) + 1
          do: {name: rest, subtree: pause, bind: {for: Gear.Reload}}
        - reset: round
        - {action: Missing, disabled: true}
        - utility:
            - {score: "curve(Health.HP / 100, [[0, 1], [0.5, 0.2], [1, 0]])", action: Flee}
    - service: {set: {i: $i + 1}}
      every: 1s
      do:
        resumable: forever
        key: round
        do:
          for_each: target(MemberOf).Route.Points
          as: $at
          same_tick: true
          do: {resumable: 5s, do: {action: MoveTo, with: {to: $at}}}
---
name: pause
params:
  for: {type: duration}
root: {subtree: search, with: {pause: $for}}
---
name: search
params:
  pause: 1s
  found: {type: int, out: true}
root:
  sequence:
    - wait: $pause
    - set: {found: $found + 1}
