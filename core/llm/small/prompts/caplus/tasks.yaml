not_asked: [appraise, preferences, summary]
grounded: [profile, record]
