# All that needs version 3 of the .btb format, and trees that are like a template.
name: soldier
params:
  damage: {type: int}
  rest: 2s
vars:
  spot: {type: entity}
  lane: 0
  most: 4
root:
  reactive_selector:
    - guard: {check: Health.HP < 30}
      every: [100ms, 300ms]
      do:
        claim: resource(Level).Covers
        permit: cover
        as: $spot
        where: $spot.Cover.Height > 1
        by: -distance(Pos, $spot.Pos)
        max: $spot.Cover.Seats
        do: {timeout: [1s, $rest], do: {action: Hide, with: {at: $spot}}}
    - {limit: 1, count: starts, do: {delay: [0s, 1s], do: {action: Summon}}}
    - {limit: 2, count: successes, key: heal, do: {retry: [2, $most], do: {action: Heal}}}
    - cooldown: [1s, 3s]
      do: {repeat: [1, 3], do: {action: Strike, with: {damage: $damage}}}
    - service: {action: Look}
      every: [1s, 2s]
      do:
        claim: Route.Lanes
        permit: lane
        as: $lane
        do: {timer: [2s, 4s], do: {action: March}}
---
{name: orc, like: soldier, with: {damage: 12}}
---
{name: chief, like: orc, with: {rest: 5s}}
