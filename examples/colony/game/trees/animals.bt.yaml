name: sheep
include: [errands.bt.yaml]
root:
  reactive_selector:
    - name: recover
      guard: {check: has(Hurt)}
      every: 500ms
      do:
        sequence:
          - {action: Bleat, bind: {captain: Home.Village.Commons.Captain, wolf: Hurt.By}}
          - wait: 6s
          - action: RemoveHurt
    - {name: bolt, on_signal: noise, within: 1s, do: {subtree: roam, with: {radius: 6, speed: 5}}}
    - name: graze
      sequence:
        - wait: [2s, 8s]
        - {subtree: roam, with: {radius: 15, speed: 1.5}}
---
name: wolf
include: [errands.bt.yaml]
vars:
  prey: {type: entity}
root:
  reactive_selector:
    - {name: flee, on_signal: scare, within: 1s, do: {subtree: roam, with: {radius: 30, speed: 9}}}
    - sequence:
        - {name: lurk, wait: [3s, 15s]}
        - action: Howl
        - {best: Home.Village.Commons.Flock, as: $prey, where: not has($prey.Hurt), by: "-distance(Pos, $prey.Pos)"}
        - {name: chase, timeout: 6s, do: {action: MoveTo, bind: {to: $prey.Pos}, with: {speed: 6}}}
        - {action: Bite, with: {target: $prey}}
