version: "3.1"
intents: [remember, ask, explain, correct, forget, affirm, deny, chat, log_episode, cancel]
entities:
  - do: &plain {influence_conversation: false}
  - with: *plain
  - who: *plain
  - rel: *plain
  - place: *plain
  - thing: *plain
  - kind: *plain
  - when: *plain
  - amount: *plain
  - detail: *plain
  - attr: *plain
  - value: *plain
  - old: *plain
  - except: *plain
actions: [action_converse, action_save_episode]
forms:
  episode_form:
    ignored_intents: [cancel, log_episode]
    required_slots: [episode_what, episode_when, episode_who, episode_where]
slots:
  episode_what:
    type: any
    mappings: [{type: from_text, conditions: [{active_loop: episode_form, requested_slot: episode_what}]}]
  episode_when:
    type: any
    mappings: [{type: from_text, conditions: [{active_loop: episode_form, requested_slot: episode_when}]}]
  episode_who:
    type: any
    mappings: [{type: from_text, conditions: [{active_loop: episode_form, requested_slot: episode_who}]}]
  episode_where:
    type: any
    mappings: [{type: from_text, conditions: [{active_loop: episode_form, requested_slot: episode_where}]}]
responses:
  utter_ask_episode_what: [{text: "What happened? (/cancel stops this.)"}]
  utter_ask_episode_when: [{text: "When?", buttons: [{title: Today, payload: today}, {title: Yesterday, payload: yesterday}]}]
  utter_ask_episode_who: [{text: "Who with?", buttons: [{title: Nobody, payload: nobody}]}]
  utter_ask_episode_where: [{text: "Where?", buttons: [{title: Skip, payload: skip}]}]
  utter_cancelled: [{text: "All right, nothing was saved."}]
  utter_default: [{text: "I did not follow that, and saved nothing."}]
session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: false
