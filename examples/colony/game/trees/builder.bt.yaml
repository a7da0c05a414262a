# A builder takes jobs from the board and rests between them. The player's
# orders come first, and afterwards he goes back to the step that he had reached.
name: builder
include: [job.bt.yaml]
vars:
  job: {type: entity}
  object: {type: entity}
root:
  reactive_selector:
    - name: obey
      guard: {check: has(Order)}
      do:
        restart_on: Order.At
        do:
          sequence:
            - {action: MoveTo, bind: {to: Order.At}, with: {speed: 6}}
            - action: RemoveOrder
    - resumable: forever
      do:
        selector:
          - name: rest
            sequence:
              - check: has(Tired)
              - {best: Home.Village.Commons.Objects, as: $object, by: "-distance(Pos, $object.Pos)"}
              - semaphore: users
                per: $object
                max: $object.Smart.Seats
                do: {run: $object.Smart.Tree, bind: {object: $object}}
          - name: work
            sequence:
              - best: Home.Village.Board.Jobs
                as: $job
                where: $job.Job.Owner == nil
                by: -distance(Pos, $job.Pos)
              # The claim lasts while its node runs. An order gives the job back, and
              # resuming claims it again, unless somebody else has been quicker.
              - parallel:
                  - {name: claim, action: Claim, with: {job: $job}}
                  - {subtree: job, with: {job: $job}}
                succeed: any
                fail: any
              - {action: Finish, with: {job: $job}}
              - action: AddTired
