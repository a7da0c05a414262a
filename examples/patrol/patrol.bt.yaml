name: patrol
root:
  reactive_selector:
    - guard: {condition: SeesIntruder}
      do: {action: Shout}
    - sequence:
        - {action: WalkTo, with: {x: 3}}
        - wait: 2s
        - {action: WalkTo, with: {x: 0}}
