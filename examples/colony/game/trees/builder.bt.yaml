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
              - claim: Home.Village.Commons.Objects
                permit: seat
                as: $object
                by: -distance(Pos, $object.Pos)
                max: $object.Smart.Seats
                do: {run: $object.Smart.Tree, bind: {object: $object}}
          # An order gives the job back. Afterwards he claims it again, or
          # starts on another if somebody else has been quicker.
          - name: work
            claim: Home.Village.Board.Jobs
            permit: job
            as: $job
            by: -distance(Pos, $job.Pos)
            do:
              sequence:
                - {subtree: job, with: {job: $job}}
                - {action: Finish, with: {job: $job}}
