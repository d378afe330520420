# Model-written translation of our English stand-in. It is not the official Chinese version, and is not validated.
title: 咨询师给你的印象
instructions: 请回想今天的对话。对于每个说法，请在线上标出你同意的程度。
left: 完全不同意
right: 完全同意
items:
  - 咨询师说什么，会随我内心的状态而有所不同。
  - 咨询师很善于体察情绪。
  - 咨询师的话里带着真情实感。
  - 我难受的时候，咨询师似乎也感同身受。
  - 咨询师想要了解我这个人。
  - 有了咨询师的帮助，难熬的情绪变得好承受一些了。
  - 咨询师清楚我在朝什么方向努力。
  - 咨询师看得出我缺少什么、什么对我有帮助。
  - 和这位咨询师聊，我觉得很放心。
  - 咨询师明白我想做什么，也明白我为什么这样做。
