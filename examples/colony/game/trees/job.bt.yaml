# The steps of a job. ../patch has a later version of this file.
name: job
include: [errands.bt.yaml]
params:
  job: {type: entity}
root:
  sequence:
    - {name: survey, subtree: work_at, with: {place: $job, time: 1s}}
    - {name: fetch, subtree: work_at, bind: {place: Home.Village}, with: {time: 1s}}
    - {name: build, subtree: work_at, with: {place: $job, time: 4s}}
