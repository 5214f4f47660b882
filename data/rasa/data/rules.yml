version: "3.1"
rules:
  - rule: remember, ask, explain, correct and forget
    steps:
      - or:
          - intent: remember
          - intent: ask
          - intent: explain
          - intent: correct
          - intent: forget
          - intent: affirm
          - intent: deny
          - intent: chat
      - action: action_converse

  - rule: log an episode step by step
    steps:
      - intent: log_episode
      - action: episode_form
      - active_loop: episode_form

  - rule: save the episode
    condition:
      - active_loop: episode_form
    steps:
      - action: episode_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: action_save_episode

  - rule: give up on the episode
    condition:
      - active_loop: episode_form
    steps:
      - intent: cancel
      - action: action_deactivate_loop
      - active_loop: null
      - action: utter_cancelled
      - action: action_restart
