not_asked: [concern]
most_tokens: {debate: 50}
