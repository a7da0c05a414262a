name: wolf
root:
  reactive_selector:
    - guard: {check: Health.HP < 30}
      do: {action: Flee}
    - action: Hunt
