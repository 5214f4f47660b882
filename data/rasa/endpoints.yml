# `python -m actions` sets these variables.
nlu:
  url: ${ACTIONS_URL}
  token: ${ACTIONS_SECRET}
action_endpoint:
  url: ${ACTIONS_URL}/webhook
  token: ${ACTIONS_SECRET}
