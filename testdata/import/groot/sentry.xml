<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" main_tree_to_execute="Sentry">
  <include path="moves.xml"/>
  <BehaviorTree ID="Sentry">
    <Sequence>
      <Script code="alarms := 0; post := 'gate'"/>
      <ReactiveFallback>
        <Sequence name="raise the alarm" _skipIf="alarms >= 3 && post != 'tower'">
          <SeesIntruder who="{intruder}" range="12.5"/>
          <SubTree ID="Approach" goal="{intruder}" speed="2"/>
          <Action ID="Shout" text="Qui va là?" _onSuccess="alarms += 1"/>
        </Sequence>
        <Repeat num_cycles="2">
          <Sequence>
            <Action ID="Patrol" around="{post}"/>
            <Sleep msec="1500"/>
          </Sequence>
        </Repeat>
      </ReactiveFallback>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Condition ID="SeesIntruder">
      <output_port name="who"/>
      <input_port name="range" type="double"/>
    </Condition>
  </TreeNodesModel>
</root>
