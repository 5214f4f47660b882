actions.channels.Rest:
