# The patch: nobody fetches timber any more, building is quicker, and painting is new.
name: job
include: [../trees/errands.bt.yaml]
params:
  job: {type: entity}
root:
  sequence:
    - {name: survey, subtree: work_at, with: {place: $job, time: 1s}}
    - {name: build, subtree: work_at, with: {place: $job, time: 3s}}
    - {name: paint, subtree: work_at, with: {place: $job, time: 1s}}
