name: guard
vars: {nerve: 5}
root:
  reactive_selector:
    - guard: {check: Mood.Fear > $nerve}
      do:
        sequence:
          - action: Shout
          - request_state: aiming
          - {semaphore: guns, max: 1, do: {action: Shoot}}
    - utility:
        - score: {scorer: Zeal}
          sequence:
            - request_state: walking
            - {action: Walk, with: {speed: 2}}
        - score: 0.25
          parallel: [{wait: 1h}, {wait: 1h}]
---
name: crier
root: {repeat: 3, same_tick: true, do: {action: Shout}}
---
name: porter
root: {run: 'Mood.Fear > 0 ? "crier" : "errand"'}
---
name: errand
vars: {load: 3}
root: {action: Walk, name: carry}
---
machine: legs
states:
  walking: {update: Stride}
  armed:
    to: [walking]
    states:
      aiming: {duration: 1s, next: steady}
      steady: {}
