# Smart objects: each says how it is used.
name: bench
include: [errands.bt.yaml]
params:
  object: {type: entity}
root:
  sequence:
    - {name: sit, subtree: work_at, with: {place: $object, time: 3s}}
    - action: RemoveTired
---
name: well
params:
  object: {type: entity}
root:
  sequence:
    - {action: MoveTo, bind: {to: $object.Pos}}
    - {name: drink, retry: 3, do: {delay: 500ms, do: {chance: 0.6, do: {action: RemoveTired}}}}
