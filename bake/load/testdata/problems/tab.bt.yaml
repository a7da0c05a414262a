root:
  sequence:
    - action: A
	- action: B ### a tab is used as indentation
