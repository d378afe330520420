# Model-written translation of our English stand-in. It is not the official Chinese version, and is not validated.
title: 聊天是否顺畅
instructions: 请回想你和咨询师聊天的过程。你在多大程度上同意下面的说法？
labels: [完全不同意, 比较不同意, 中立, 比较同意, 完全同意]
items:
  - 一看页面，我就知道可以在这里聊天。
  - 不用费心去找，就能和咨询师聊上。
  - 我们聊天时没有出现各说各话的情况。
  - 咨询师始终跟得上我们在聊什么。
  - 回复只要读一遍，我就能看懂。
  - 咨询师能领会我想要什么，并帮我离它更近一步。
  - 回复既不会太单薄，也不会多得消化不了。
  - 咨询师的话里没有废话。
  - 咨询师说的话，我觉得是对的。
  - 我相信，如果我的个人信息有风险，会有人告诉我。
  - 回复来得及时，不会让我干等。
