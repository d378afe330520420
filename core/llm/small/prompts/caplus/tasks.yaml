not_asked: [appraise, preferences, summary]
grounded: [profile, record, actions]
only_fields:
  profile: [problems]
  record: [summary, progress]
  actions: [actions]
