params:
  spare: 1 ### warning: the parameter "spare" is unused
vars:
  idle: 0 ### warning: the variable "idle" is unused
  prey: entity ### warning: this makes "prey" a symbol
root:
  parallel:
    - selector:
        - force_success: {action: A}
        - action: B ### warning: this node is unreachable: the force_success before it never fails
    - sequence:
        - {repeat: forever, do: {action: A, with: {of: $prey}}}
        - action: B ### warning: this node is unreachable
    - sequence:
        - invert: {always: success}
        - action: B ### warning: this node is unreachable
    - reactive_sequence:
        - condition: C
        - wait: 1s ### warning: this wait restarts on every tick
        - action: A ### warning: this action restarts on every tick
        - action: B
    - selector:
        - {guard: {condition: C}, do: {action: A}} ### warning: this guard can never interrupt
        - {guard: {condition: C}, do: {action: B}}
        - condition: D
    - {action: A, weight: 2} ### warning: weight has no effect here
    - selector: [{cooldown: 1s, do: {wait: 1s}}, {action: A}]
    - reactive_selector: [{guard: {condition: C}, do: {action: A}}, {action: B}]
    - reactive_selector:
        - {guard: {condition: C}, force: true, do: {action: A}}
        - sequence: [{guard: {condition: C}, force: true, do: {action: A}}] ### warning: force has no effect here
        - {guard: {condition: C}, force: true, do: {uninterruptible: true, do: {action: A}}}
        - {guard: {condition: C}, force: true, do: {action: B}} ### warning: force has no effect here
