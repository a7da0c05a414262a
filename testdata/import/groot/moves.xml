<root BTCPP_format="4">
  <BehaviorTree ID="Approach">
    <Timeout msec="8000">
      <RetryUntilSuccessful num_attempts="3">
        <MoveTo goal="{goal}" speed="{speed}"/>
      </RetryUntilSuccessful>
    </Timeout>
  </BehaviorTree>
</root>
