vars:
  door: {type: entity}
root:
  selector:
    - check: $door.Door.Open
    - name: use the key
      sequence:
        - check: Pockets.Key
        - {action: Unlock, with: {door: $door}}
        - {action: Open, with: {door: $door}}
    - name: pick the lock
      sequence:
        - check: Pockets.Lockpick
        - timer: 2s
          do: {action: PickLock}
        - {action: Unlock, with: {door: $door}}
        - {action: Open, with: {door: $door}}
    - name: bash the door
      retry: 5
      do:
        sequence:
          - {action: Bash, with: {door: $door}}
          - wait: 500ms
          - check: $door.Door.Open
