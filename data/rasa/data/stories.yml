version: "3.1"
stories:
  - story: remember, ask and explain
    steps:
      - intent: remember
      - action: action_converse
      - intent: ask
      - action: action_converse
      - intent: explain
      - action: action_converse

  - story: correct a memory
    steps:
      - intent: remember
      - action: action_converse
      - intent: correct
      - action: action_converse

  - story: forget, or think better of it
    steps:
      - intent: forget
      - action: action_converse
      - or:
          - intent: affirm
          - intent: deny
      - action: action_converse
