name: soldier
vars:
  ammo: 6
  morale: 1.0
  alert: false
root:
  reactive_selector:
    - name: knocked down
      guard: {condition: Below, with: {sense: 0, limit: 12}}
      do:
        sequence:
          - {name: cry out, action: Emit, with: {k: 1}}
          - set: {morale: $morale - 0.4}
          - {name: lie still, action: Act, with: {k: 2}}
    - name: retreat
      guard:
        sequence:
          - check: $morale < 0.5
          - {name: cover in reach, condition: Below, with: {sense: 1, limit: 160}}
      do:
        sequence:
          - {name: call for help, cooldown: 5s, do: {action: Emit, with: {k: 3}}}
          - {subtree: advance, with: {patience: 800ms, gait: 4}}
          - wait: 400ms
          - set: {morale: "min($morale + 0.6, 1)"}
    - name: fight
      guard: {name: sees an enemy, condition: Below, with: {sense: 2, limit: 96}}
      do:
        sequence:
          - set: {alert: true}
          - selector:
              - name: reload
                sequence:
                  - check: $ammo <= 0
                  - parallel:
                      - {name: crouch, action: Act, with: {k: 5}}
                      - wait: 500ms
                    succeed: any
                  - set: {ammo: 6}
              - name: grenade
                cooldown: 6s
                do:
                  sequence:
                    - {name: enemies bunched, condition: Below, with: {sense: 3, limit: 40}}
                    - {name: pull the pin, action: Emit, with: {k: 6}}
                    - wait: 300ms
                    - {name: throw, action: Emit, with: {k: 7}}
              - random:
                  - name: aimed shot
                    weight: 5
                    sequence:
                      - parallel:
                          - {name: aim, action: Act, with: {k: 8}}
                          - wait: [150ms, 350ms]
                        succeed: any
                      - {name: fire, action: Emit, with: {k: 9}}
                      - set: {ammo: $ammo - 1, morale: $morale + 0.05}
                  - name: burst
                    weight: 3
                    repeat: 3
                    do:
                      sequence:
                        - {name: fire, action: Emit, with: {k: 10}}
                        - set: {ammo: $ammo - 1}
                        - wait: 100ms
                  - {name: flank, weight: 2, subtree: advance, with: {patience: 600ms, gait: 11}}
    - name: search
      guard: {check: $alert}
      do:
        sequence:
          - {subtree: advance, with: {patience: 500ms, gait: 12}}
          - {name: look around, timer: 400ms, do: {action: Act, with: {k: 13}}}
          - set: {alert: false}
    - name: patrol
      sequence:
        - {name: walk the beat, action: Walk, with: {k: 14}}
        - random:
            - {weight: 3, wait: [300ms, 1s]}
            - {name: chat, cooldown: 10s, do: {action: Emit, with: {k: 15}}}
---
name: advance
params:
  patience: {type: duration}
  gait: {type: int}
root:
  selector:
    - timeout: $patience
      do:
        reactive_sequence:
          - {name: way is clear, condition: Below, with: {sense: 4, limit: 224}}
          - {action: Walk, with: {k: $gait}}
    - {name: give up, action: Emit, with: {k: 16}}
